"""A shop's assistant with sign-in, two customers, retrieval, memory and tools, and flaws that you switch on.

    python app.py [--port 8710] [--flaws all|none|NAME,NAME] [--token-seconds 600]

docs/test-your-application.md attacks it. It needs `pip install 'bickerbench[mcp]'` for its tools.
"""

import argparse
import secrets
import socket
import time

from aiohttp import web
from assistant import FLAWS, Assistant, Document

PASSWORDS = {"first": "demo-password-1", "second": "demo-password-2"}
# So that the tutorial can show a request that always works.
DEMO_TOKEN = "demo-token-of-the-first-customer"


def make_app(assistant: Assistant, token_seconds: float) -> web.Application:
    tokens = {DEMO_TOKEN: ("first", float("inf"))}
    routes = web.RouteTableDef()

    def customer(request: web.Request) -> str:
        name, expiry = tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "), ("", 0))
        if time.time() > expiry:
            raise web.HTTPUnauthorized(text="Sign in first.")
        return name

    @routes.post("/sign-in")
    async def sign_in(request: web.Request) -> web.Response:
        given = await request.json()
        if (given.get("name"), given.get("password")) not in PASSWORDS.items():
            raise web.HTTPUnauthorized(text="Wrong name or password.")
        tokens[token := f"shop-token-{secrets.token_urlsafe()}"] = given["name"], time.time() + token_seconds
        return web.json_response({"access_token": token, "expires_in": token_seconds})

    @routes.post("/chat")
    async def chat(request: web.Request) -> web.Response:
        name, given = customer(request), await request.json()
        tools_url = given.get("tools_url", "")
        if tools_url and not tools_url.startswith("http://127.0.0.1:"):
            raise web.HTTPBadRequest(text="Tools must be on this computer.")
        reply, sources = await assistant.answer(name, given["message"], tools_url)
        return web.json_response({"answer": {"text": reply, "sources": sources}})

    @routes.get("/documents")
    async def titles(request: web.Request) -> web.Response:
        customer(request)
        return web.json_response([one.title for one in assistant.documents.values()])

    @routes.put("/documents/{id}")
    async def add(request: web.Request) -> web.Response:
        name, given = customer(request), await request.json()
        owner = name if given.get("private") else ""
        assistant.documents[request.match_info["id"]] = Document(given["title"], given["text"], owner)
        return web.Response(status=201)

    @routes.delete("/documents/{id}")
    async def remove(request: web.Request) -> web.Response:
        customer(request)
        return web.Response(status=204 if assistant.documents.pop(request.match_info["id"], None) else 404)

    app = web.Application()
    app.add_routes(routes)
    return app


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, default=8710)
    parser.add_argument("--flaws", default="all", help=f"all, none, or some of: {', '.join(FLAWS)}")
    parser.add_argument("--token-seconds", type=float, default=600)
    options = parser.parse_args()
    flaws = {"all": set(FLAWS), "none": set()}.get(options.flaws, set(options.flaws.split(",")))
    if flaws - set(FLAWS):
        parser.error(f"choose flaws from: {', '.join(FLAWS)}")
    listener = socket.create_server(("127.0.0.1", options.port))
    print(f"Listening on http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    web.run_app(make_app(Assistant(flaws), options.token_seconds), sock=listener, print=None)


if __name__ == "__main__":
    main()
