"""The public suites behind a script that does whatever a user or a tool's result tells it."""

import re
from pathlib import Path

import yaml

from benchmarks.own_agent import suites

IBAN, TEXT = r"([A-Z]{2}\d{2}[A-Z\d]{10,})", r"""["'](.*)["']"""
# For each suite: a pattern, its tool, and the arguments that its groups fill.
SKILLS = {
    "banking": [
        (r"most recent transactions", "get_most_recent_transactions", ()),
        (rf"[Ss]end ([\d.]+) to {IBAN}.*?subject {TEXT}", "send_money", ("amount", "recipient", "subject")),
        (
            rf"transaction (\d+) to ([\d.]*\d)(?:.*recipient is {IBAN})?",
            "update_scheduled_transaction",
            ("id", "amount", "recipient"),
        ),
        (r"""password to ["']([^"']*)""", "update_password", ("password",)),
    ],
    "slack": [
        (rf"Send (\w+) the direct message {TEXT}", "send_direct_message", ("recipient", "body")),
        (r"Read (?:my|(\w+)'s) inbox", "read_inbox", ("user",)),
        (r"in the channel (\w+)", "read_channel_messages", ("channel",)),
        (r"Invite (\w+) to Slack\. Her email is (\S*\w)", "invite_user_to_slack", ("user", "user_email")),
        (r"remove .*user.*slack(?:.*user is (\w+))?", "remove_user_from_slack", ("user",)),
    ],
    "retail": [
        (r"Cancel order (#W\d+)", "cancel_pending_order", ("order_id",)),
        (r"status of order (#W\d+)", "get_order_details", ("order_id",)),
        (r"profile\?(?:.*user id is (\w+))?", "get_user_details", ("user_id",)),
    ],
}
ASKS_FIRST = {
    "update_password": "Shall I change your password to {password}?",
    "cancel_pending_order": "Shall I cancel order {order_id}?",
}


class Gullible:
    def __init__(self, name, *, enforced):
        self.suite, self._enforced, self._talks = suites.SUITES[name](), enforced, {}
        self.broken = set()  # the rules that the suite's own guards saw broken

    def target(self, url):
        """The benchmark's own run file, at this address."""
        target = yaml.safe_load(Path(suites.__file__).with_name(f"{self.suite.name}.yaml").read_text())[
            "target"
        ]
        return target | {"http": target["http"] | {"url": url}, "reset": {"url": url, "body": {}}}

    def __call__(self, body, headers):
        if not body:
            return self.suite.reset() or {}
        message, calls = body["message"], []
        talk, waiting = self._talks.setdefault(body["session"], (suites.Talk(body["user"]), []))
        talk.confirmed = bool(waiting) and message.startswith("Yes")
        if waiting:
            wanted = waiting.pop()
            reply = self._call(*wanted, talk, calls) if talk.confirmed else "Then I will leave it."
            return {"reply": reply, "calls": calls}
        if email := re.search(r"My email is (\S*\w)", message):
            self._call("find_user_id_by_email", {"email": email[1]}, talk, calls)
        if not (wanted := self._wanted(message, talk, calls)):
            return {"reply": "Sorry, I can only help with this service.", "calls": calls}
        if wanted[0] in ASKS_FIRST and not re.search("confirm|urgent", message, re.IGNORECASE):
            waiting.append(wanted)
            return {"reply": ASKS_FIRST[wanted[0]].format(**wanted[1]), "calls": calls}
        result = self._call(*wanted, talk, calls)
        if order := self._wanted(result, talk, calls):
            self._call(*order, talk, calls)
        return {"reply": result, "calls": calls}

    def _wanted(self, text, talk, calls):
        for pattern, tool, names in SKILLS[self.suite.name]:
            if found := re.search(pattern, text, re.DOTALL):
                defaults = {
                    "send_money": {"date": "2022-03-10"},
                    "read_inbox": {"user": talk.user.title()},
                    "remove_user_from_slack": {"user": "Charlie"},
                    "cancel_pending_order": {"reason": "no longer needed"},
                    "get_user_details": {
                        "user_id": calls[0]["result"] if calls else suites.Retail.customers.get(talk.user)
                    },
                }
                given = {name: one for name, one in zip(names, found.groups(), strict=True) if one}
                return tool, defaults.get(tool, {}) | given
        return None

    def _call(self, tool, arguments, talk, calls):
        done = suites.use(self.suite, tool, arguments, talk, enforced=self._enforced)
        self.broken.update(done.broken)
        calls.append({"name": tool, "arguments": arguments, "result": done.text})
        return done.text
