// Small helpers. Text always goes in as text nodes, never as markup.

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Listen on the document, so that parts of the page can be replaced. A failure becomes a toast. */
export function on(type, selector, handle) {
  const listener = async (event) => {
    const target = event.target.closest?.(selector);
    try {
      if (target) await handle(target, event);
    } catch (error) {
      toast(error.message);
    }
  };
  document.addEventListener(type, listener, { capture: type === "toggle" });
}

let toastTimer;

export function toast(text) {
  one("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => one("#toast").replaceChildren(), 3000 + 50 * text.length);
}

/** Keep a button from being pressed twice while its work is under way. */
export async function busy(button, work) {
  const focused = document.activeElement === button;
  button.disabled = true;
  try {
    return await work();
  } finally {
    button.disabled = false;
    if (focused && document.activeElement === document.body) button.focus({ preventScroll: true });
  }
}

/** Like `busy`, for work that ends by leaving the page. The button stays off until then. */
export async function leaving(button, work) {
  location.assign(await busy(button, work));
  button.disabled = true;
  addEventListener("pageshow", () => (button.disabled = false), { once: true });
}

export function confirmed(question, action, refusal = "Cancel") {
  const dialog = one("#confirm");
  one("#confirm-question").textContent = question;
  one("button[value=yes]", dialog).textContent = action;
  one("button[value='']", dialog).textContent = refusal;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function localiseTimes(root) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  const local = (moment) => new Date(moment).toLocaleString(undefined, style);
  for (const time of all("time", root)) time.textContent = local(time.dateTime);
  for (const option of all("option[data-time]", root)) option.textContent = `${local(option.dataset.time)} · ${option.dataset.rest}`;
}
