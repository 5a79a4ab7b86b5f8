// Keeping a page current. The server says when something changed, and renders the page again.

import { fetchPage } from "./api.js";
import { all, element, localiseTimes, one } from "./dom.js";

const rendered = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));
let latest = 0;

/** Replace the regions marked `data-live` that differ on the server. */
export async function refresh(url = location.href) {
  const ticket = ++latest;
  const fresh = await fetchPage(url);
  if (ticket !== latest) return;
  for (const region of all("[data-live]", fresh)) {
    const current = document.getElementById(region.id);
    if (!current || rendered.get(region.id) === region.outerHTML) continue;
    rendered.set(region.id, region.outerHTML);
    replace(current, region);
  }
  document.body.dataset.version = fresh.body.dataset.version;
  document.dispatchEvent(new Event("refreshed"));
}

/** What the reader opened, ticked, typed, scrolled or focused survives, by its id. */
function replace(current, region) {
  const focused = current.contains(document.activeElement) && document.activeElement.id;
  const kept = all("details[id], input[id], .scroll[id]", current).map((old) => [old, old.scrollLeft, old.scrollTop]);
  localiseTimes(region);
  current.replaceWith(region);
  for (const [old, scrollLeft, scrollTop] of kept) {
    const twin = document.getElementById(old.id);
    if (!twin) continue;
    if (old.matches("input, [data-load]")) twin.replaceWith(old);
    else Object.assign(twin, old.matches("details") ? { open: old.open } : { scrollLeft, scrollTop });
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Say why the page is not live. With no status, it is. */
function tell(status) {
  const banner = one("#connection");
  if (banner.dataset.status === String(status)) return;
  banner.dataset.status = status;
  const link = (text, href) => Object.assign(element("a", "", text), { href, target: "_blank" });
  const reasons = {
    401: ["You are no longer signed in, so this page is not live. ", link("Sign in again", "/sign-in"), " in a new tab. What you typed here stays."],
    404: ["This run has been deleted."],
  };
  const lost = ["The server does not answer, so this page is not live. It keeps trying, and what you typed stays."];
  banner.replaceChildren(...(status === undefined ? [] : [element("p", "notice bad", ...(reasons[status] ?? lost))]));
}

export function follow() {
  const { run, follows } = document.body.dataset;
  const events = run ? `/api/events?run=${run}` : "/api/events";
  let source, wanted, working, retry;

  async function catchUp() {
    working = true;
    while (wanted) {
      wanted = false;
      const began = performance.now();
      await refresh().catch(() => {}); // the next change tries again
      // A page that is slow to render is asked for less often.
      await new Promise((resolve) => setTimeout(resolve, 2 * (performance.now() - began)));
    }
    working = false;
  }

  function changed(event) {
    tell();
    const { version, waiting, alerts } = JSON.parse(event.data);
    for (const [id, count] of Object.entries({ waiting, alerts })) {
      Object.assign(one(`#${id}`), { textContent: count.toLocaleString("en"), hidden: !count });
    }
    wanted = follows !== undefined && version !== document.body.dataset.version;
    if (wanted && !working) catchUp();
  }

  // A browser allows six connections to a host, so a hidden tab gives up its own.
  function connect() {
    source?.close();
    clearTimeout(retry);
    if (document.hidden) return;
    source = Object.assign(new EventSource(events), { onmessage: changed, onerror: diagnose });
  }

  /** A stream also ends in good order, so a request of our own finds out whether anything is wrong. */
  async function diagnose() {
    source.close();
    const response = await fetch(events).catch(() => null);
    response?.body.cancel();
    tell(response?.ok ? undefined : (response?.status ?? 0));
    clearTimeout(retry);
    retry = setTimeout(connect, response?.ok ? 500 : 2000);
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
