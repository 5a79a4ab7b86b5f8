"""Reading what "Copy as cURL" gives."""

import re
from base64 import b64encode
from collections import defaultdict
from urllib.parse import quote

from bickerbench._core.errors import InputError
from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.shell import commands_in

HOW_TO_COPY = (
    "In the browser's developer tools, open Network, send the application a message, right-click that "
    'request and choose "Copy as cURL".'
)

_SHORT = {"H": "header", "X": "request", "d": "data", "b": "cookie", "u": "user", "A": "user-agent"} | {
    "e": "referer",
    "F": "form",
    "E": "cert",
    "o": "output",
    "m": "max-time",
    "x": "proxy",
    "w": "write-out",
    "c": "cookie-jar",
}
_DATA = ("data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json")
_WITH_A_VALUE = {
    *_SHORT.values(),
    *_DATA,
    "url",
    "cacert",
    "key",
    "oauth2-bearer",
    "connect-timeout",
    "retry",
}
_CURL = re.compile(r"(?:.*[/\\])?curl(?:\.exe)?", re.IGNORECASE)


def read_curl(text: str, name: str) -> list[Captured]:
    """One request for each command, since a browser can also copy all at once."""
    commands = (words[1:] if words[:1] in (["$"], [">"]) else words for words in commands_in(text, name))
    return [
        _request(_options(words[1:], name), name) for words in commands if words and _CURL.fullmatch(words[0])
    ]


def _options(words: list[str], name: str) -> dict[str, list[str]]:
    options: dict[str, list[str]] = defaultdict(list)
    rest = iter(words)
    for word in rest:
        if word.startswith("--"):
            option, _, value = word[2:].partition("=")
        elif found := re.fullmatch(f"-([^{''.join(_SHORT)}]*)(.?)(.*)", word, re.DOTALL):
            option, value = _SHORT.get(found[2], ""), found[3]
            options["get"] += [""] * ("G" in found[1])
        else:
            option, value = "address", word
        if option in _WITH_A_VALUE:
            value = value or next(rest, "")
        if option in _DATA:
            if value.startswith("@") and option != "data-raw":
                raise InputError(
                    f"{name}: the body is read from a file. Put the body itself after --data-raw."
                )
            field, equals, content = value.partition("=")
            options["body"].append(
                f"{field}={quote(content)}" if option == "data-urlencode" and equals else value
            )
        options[option].append(value)
    return options


def _request(options: dict[str, list[str]], name: str) -> Captured:
    addresses = sorted((*options["url"], *options["address"]), key=lambda one: "://" not in one)
    if not addresses:
        raise InputError(f"{name}: the command has no address. {HOW_TO_COPY}")
    url = addresses[0] if "://" in addresses[0] or addresses[0].startswith("${") else f"http://{addresses[0]}"
    url = re.sub(r"\\([\[\]{}])", r"\1", url)  # brackets are escaped against curl's own patterns
    body, headers = "&".join(options["body"]), _headers(options)
    if options["form"]:
        headers["Content-Type"] = "multipart/form-data"
    if options["get"] and body:
        url, body = f"{url}{'&' if '?' in url else '?'}{body}", ""
    files = {"ca": options["cacert"], "cert": options["cert"], "key": options["key"]}
    return Captured(
        url=url,
        method=(options["request"] or ["POST" if body or options["form"] else "GET"])[-1].upper(),
        headers=headers,
        body=body,
        tls={setting: given[-1] for setting, given in files.items() if given},
    )


def _headers(options: dict[str, list[str]]) -> dict[str, str]:
    lines = [
        *(f"{name}: {value}" for name in ("user-agent", "referer", "cookie") for value in options[name]),
        *(f"Authorization: Basic {b64encode(one.encode()).decode()}" for one in options["user"]),
        *(f"Authorization: Bearer {one}" for one in options["oauth2-bearer"]),
        *("Content-Type: application/json" for _ in options["json"]),
        *options["header"],
    ]
    pairs = (line.partition(":") for line in lines)
    return {name.strip().title(): value.strip() for name, _, value in pairs if name and value.strip()}
