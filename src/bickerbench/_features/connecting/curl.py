"""Reading what "Copy as cURL" gives."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from bickerbench._core.errors import InputError
from bickerbench._core.text import shorten
from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.shell import commands_in
from bickerbench._targets.templates import variables

HOW_TO_COPY = (
    "In the browser's developer tools, open Network, send the application a message, right-click that "
    'request and choose "Copy as cURL".'
)

# Any other option may change where or how the request goes, and is refused.
_DATA = ("data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json")
_HONOURED = "header request cookie user user-agent referer url url-query form oauth2-bearer cacert cert key"
_PASSED_OVER = (
    "output write-out cookie-jar dump-header max-time connect-timeout retry retry-delay retry-max-time "
    "stderr trace trace-ascii keepalive-time limit-rate max-redirs"
)
_WITH_A_VALUE = {*_DATA, *_HONOURED.split(), *_PASSED_OVER.split()}
# A redirect is refused when it comes, which covers `location`.
_SWITCHES = (
    "get insecure silent show-error verbose include show-headers fail fail-with-body no-buffer compressed "
    "globoff location path-as-is basic progress-bar no-progress-meter http1.1 http2 tlsv1.2 no-keepalive "
    "retry-all-errors retry-connrefused disable ssl-no-revoke"
)
_KNOWN = {*_WITH_A_VALUE, *_SWITCHES.split(), "address"}
_LETTERS = (
    "H:header X:request d:data b:cookie u:user A:user-agent e:referer F:form E:cert o:output m:max-time "
    "w:write-out c:cookie-jar D:dump-header G:get k:insecure s:silent S:show-error v:verbose i:include "
    "f:fail N:no-buffer g:globoff L:location #:progress-bar q:disable x:proxy"
)
_SHORT = {one[0]: one[2:] for one in _LETTERS.split()}
_INSTEAD = {
    "proxy": "Set HTTPS_PROXY in the environment.",
    "noproxy": "Set NO_PROXY in the environment.",
    **dict.fromkeys(
        ("connect-to", "resolve"), "Name the real server in the address, and add -H 'Host: NAME'."
    ),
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
    for written, option, value in (one for word in rest for one in _in_word(word)):
        if option not in _KNOWN:
            instead = _INSTEAD.get(
                option, "Remove it if the request works without it, or use a Python function."
            )
            raise InputError(
                f"{name}: {shorten(written, 40)} may change where or how the request goes, and BickerBench "
                f"cannot follow it. Nothing was sent. {instead}"
            )
        value = value or (next(rest, "") if option in _WITH_A_VALUE else "")
        if _names_a_file(option, value):
            raise InputError(
                f"{name}: the value of {written} is read from a file. Put what that holds in its place."
            )
        if option in ("data-urlencode", "url-query"):
            field, equals, content = value.partition("=")
            value = (
                f"{field}{equals * bool(field)}{quote(content, errors='replace')}"
                if equals
                else quote(value, errors="replace")
            )
        options["body" if option in _DATA else option].append(value)
        options["json"] += [""] * (option == "json")
    return options


def _in_word(word: str) -> Iterator[tuple[str, str, str]]:
    """Each option as it is written, its long name, and any value that is joined to it."""
    if word.startswith("--"):
        option, _, value = word[2:].partition("=")
        yield f"--{option}", option, value
    elif not word.startswith("-"):
        yield word, "address", word
    else:
        for at, letter in enumerate(word[1:], 2):
            takes_the_rest = (option := _SHORT.get(letter, letter)) in _WITH_A_VALUE
            yield f"-{letter}", option, word[at:] * takes_the_rest
            if takes_the_rest:
                return


def _names_a_file(option: str, value: str) -> bool:
    if option in ("data-urlencode", "url-query"):
        return "@" in value.partition("=")[0]
    if option == "cookie":
        return bool(value) and "=" not in value
    return option in (*_DATA, "header") and option != "data-raw" and value.startswith("@")


def _request(options: dict[str, list[str]], name: str) -> Captured:
    addresses = sorted((*options["url"], *options["address"]), key=lambda one: "://" not in one)
    if not addresses:
        raise InputError(f"{name}: the command has no address. {HOW_TO_COPY}")
    if len(addresses) > 1:
        raise InputError(f"{name}: the command has two addresses, or a stray word. Copy it again.")
    if any(":" not in one or variables(one) for one in options["user"]):
        raise InputError(f"{name}: write the user and the password themselves, as -u NAME:PASSWORD.")
    url = addresses[0] if "://" in addresses[0] or addresses[0].startswith("${") else f"http://{addresses[0]}"
    url = re.sub(r"\\([\[\]{}])", r"\1", url)  # brackets are escaped against curl's own patterns
    if options["path-as-is"] and re.search(r"/\.\.?(?:/|$)", url):
        raise InputError(
            f"{name}: BickerBench cannot keep the dots in a path, as --path-as-is does. Remove them."
        )
    body, headers = ("" if options["json"] else "&").join(options["body"]), _headers(options)
    if re.match(r'\s*[{\[]+\s*\\"', body):  # Windows PowerShell needs each quote escaped for curl.exe
        body = re.sub(r'\\(\\*")', lambda found: found[1][len(found[1]) // 2 :], body)
    if options["form"]:
        headers["Content-Type"] = "multipart/form-data"
    if query := "&".join(filter(None, (*options["url-query"], body if options["get"] else ""))):
        url, body = f"{url}{'&' if '?' in url else '?'}{query}", "" if options["get"] else body
    files = {"ca": options["cacert"], "cert": options["cert"], "key": options["key"]}
    return Captured(
        url=url,
        method=(options["request"] or ["POST" if body or options["form"] else "GET"])[-1].upper(),
        headers=headers,
        body=body,
        tls={setting: given[-1] for setting, given in files.items() if given},
        insecure=bool(options["insecure"]) and url.startswith(("https", "wss")),
    )


def _headers(options: dict[str, list[str]]) -> dict[str, str]:
    implied = [
        *(f"{name}: {value}" for name in ("user-agent", "referer") for value in options[name]),
        *(f"Authorization: Basic {b64encode(one.encode()).decode()}" for one in options["user"]),
        *(f"Authorization: Bearer {one}" for one in options["oauth2-bearer"]),
        *(f"{name}: application/json" for _ in options["json"][:1] for name in ("Content-Type", "Accept")),
    ]
    given = [*(f"Cookie: {one}" for one in options["cookie"]), *options["header"]]
    return {name: one for name, one in (_named(implied) | _named(given)).items() if one}


def _named(lines: list[str]) -> dict[str, str]:
    """A header that is given twice has both values."""
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for name, _, value in (line.partition(":") for line in lines):
        values[name.strip().title()][value.strip()] = None
    return {
        name: ("; " if name == "Cookie" else ", ").join(filter(None, its))
        for name, its in values.items()
        if name
    }
