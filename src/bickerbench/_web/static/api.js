// Calling the JSON API, and saying what went wrong.

export class ApiError extends Error {
  constructor(details, status = 0) {
    super(details.error);
    Object.assign(this, { details, status });
  }
}

const fresh = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let presses = new Map();
addEventListener("pageshow", () => (presses = new Map()));

/** The same until the request is answered, so that trying again after a lost answer starts no second run. */
function keyOf(request) {
  if (!presses.has(request)) presses.set(request, fresh());
  return presses.get(request);
}

/** The response to a request that succeeded. Any other outcome throws an ApiError. */
export async function send(method, url, body) {
  const json = body !== undefined && !(body instanceof FormData);
  const request = `${method} ${url} ${JSON.stringify(body)}`;
  const once = method === "POST" ? { "Idempotency-Key": keyOf(request) } : {};
  let response;
  try {
    response = await fetch(url, {
      method,
      headers: json ? { "Content-Type": "application/json", ...once } : once,
      body: json ? JSON.stringify(body) : body,
    });
  } catch {
    throw new ApiError({ error: "The server does not answer. Check that it is running, then try again." });
  }
  presses.delete(request);
  if (response.status === 401 || new URL(response.url).pathname === "/sign-in") {
    throw new ApiError({ error: "You are no longer signed in. Sign in again in another tab, then try again here." }, 401);
  }
  if (response.ok) return response;
  const fallback = { error: `The server answered with status ${response.status}.` };
  throw new ApiError(await response.json().catch(() => fallback), response.status);
}

export async function call(method, url, body) {
  const response = await send(method, url, body);
  return response.status === 204 ? null : response.json();
}

/** Another page of this app, parsed. Nothing in a parsed document runs or loads. */
export async function fetchPage(url) {
  const response = await send("GET", url);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
