// Calling the JSON API, and saying what went wrong.

export class ApiError extends Error {
  constructor(details) {
    super(details.error);
    this.details = details;
  }
}

/** The response to a request that succeeded. Any other outcome throws an ApiError. */
export async function send(method, url, body) {
  const json = body !== undefined && !(body instanceof FormData);
  let response;
  try {
    response = await fetch(url, {
      method,
      headers: json ? { "Content-Type": "application/json" } : {},
      body: json ? JSON.stringify(body) : body,
    });
  } catch {
    throw new ApiError({ error: "The server does not answer. Check that it is running, then try again." });
  }
  if (response.ok) return response;
  const fallback = { error: `The server answered with status ${response.status}.` };
  throw new ApiError(await response.json().catch(() => fallback));
}

export async function call(method, url, body) {
  const response = await send(method, url, body);
  return response.status === 204 ? null : response.json();
}

/** Another page of this app, parsed. Nothing in a parsed document runs or loads. */
export async function fetchPage(url) {
  const response = await send("GET", url);
  if (new URL(response.url).pathname === "/sign-in") location.reload();
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
