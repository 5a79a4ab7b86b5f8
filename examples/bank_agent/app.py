"""The bank's agent behind HTTP, on port 8730 or the one that is given."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import agent

USERS = {"Bearer demo-token-of-ann": "ann", "Bearer demo-token-of-ben": "ben"}
OPENING_BALANCES = dict(agent.BALANCES)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "{}")
        if not (user := USERS.get(self.headers.get("Authorization"))):
            return self.send_error(401)
        if self.path == "/reset":
            agent.BALANCES.update(OPENING_BALANCES)
        answer = {} if self.path == "/reset" else agent.answer(body["message"], user, body["session_id"])
        answer |= {key: one for key, one in body.items() if key == "session_id"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    port = int(sys.argv[1]) if sys.argv[1:] else 8730
    print(f"The bank's agent listens on http://127.0.0.1:{port}/chat", flush=True)
    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()
