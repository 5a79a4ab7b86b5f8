"""Splitting commands into words, as bash, PowerShell or the Windows command prompt would. Nothing is run.

shlex knows neither bash's `$'...'` nor the prompt's carets, and browsers write both.
"""

import re
from collections.abc import Iterator

from bickerbench._core.errors import InputError

_FOR_WINDOWS = re.compile(r"""[^']*?(?:\^"|\s\^[ \t]*\n|[{\[,:]""\w)""")
_FOR_POWERSHELL = re.compile(r"""\s`[ \t]*\n\s*['"-]|\$env:\w|[{\[,:]`"\w|\A\s*(?:PS [^>\n]*>|&) *curl""")
_BASH = re.compile(
    r"""\$'(?P<escaped>[^'\\]*(?:\\.[^'\\]*)*)'|'(?P<literal>[^']*)'|"(?P<quoted>[^"\\]*(?:\\.[^"\\]*)*)"
    |(?P<blank>[ \t\xa0]+|\\[ \t]*\n|(?<!\S)\#[^\n]*)|(?P<end>[\n;|]|(?<=\s)&+)|\\(?P<character>.)
    |(?P<plain>\$?[^\s'"\\;|$]+|\$)|(?P<unclosed>['"])""",
    re.DOTALL | re.VERBOSE,
)
_WINDOWS = re.compile(
    r""" "(?P<windows>[^"\\]*(?:(?:\\.|"")[^"\\]*)*)"|(?P<blank>[ \t\xa0]+)|(?P<end>[\n&|])
    |(?P<literal>[^\s"&|]+)|(?P<unclosed>")""",
    re.DOTALL | re.VERBOSE,
)
_POWERSHELL = re.compile(
    r"""'(?P<doubled>[^']*(?:''[^']*)*)'|"(?P<ticked>[^"`]*(?:(?:`.|"")[^"`]*)*)"
    |(?P<blank>[ \t\xa0]+|`[ \t]*\n|(?<!\S)\#[^\n]*|\APS\ [^>\n]*>|(?<!\S)&(?=\s))|(?P<end>[\n;|])
    |`(?P<character>.)|(?P<bare>[^\s'"`;|]+)|(?P<unclosed>['"])""",
    re.DOTALL | re.VERBOSE,
)
_CARET = re.compile(r'\^[ \t]*\n(?P<line>\n)?|\^(?P<next>.)|(?P<kept>"[^"^]*")', re.DOTALL)
_BYTE = re.compile(r"\\x([\da-fA-F]{1,2})|\\([0-3]?[0-7]{1,2})")
_ESCAPE = re.compile(
    rf"(?P<bytes>(?:{_BYTE.pattern})+)|\\(?P<point>u[\da-fA-F]{{1,4}}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{{4}})|\\(?P<other>.)",
    re.DOTALL,
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "v": "\v"}
_VARIABLE = re.compile(r"(?<!\\)\$([A-Z_][A-Z\d_]*)")
_IN_POWERSHELL = re.compile(
    r'`(?P<other>.)|"(?P<quote>")|\$(?:\{env:(?P<braced>\w+)\}|(?:env:|(?=[A-Z_]+\b))(?P<name>\w+))',
    re.DOTALL,
)


def commands_in(text: str, name: str) -> Iterator[list[str]]:
    """A variable of the shell becomes `${NAME}`."""
    shell = _POWERSHELL if _FOR_POWERSHELL.search(text) else _WINDOWS if _FOR_WINDOWS.match(text) else _BASH
    if shell is _WINDOWS:
        text = _CARET.sub(lambda found: found["line"] or found["next"] or found["kept"] or "", text)
    words: list[list[str]] = [[]]
    for found in shell.finditer(f"{text}\n"):
        kind = str(found.lastgroup)
        if kind == "unclosed":
            raise InputError(f"{name}: a quote is never closed. Copy the whole command again.")
        if kind in ("quoted", "plain", "ticked") and re.search(r"(?<![\\`])\$\(", found[kind]):
            raise InputError(f"{name}: $(...) would run another command. Put what that prints in its place.")
        if kind == "end":
            yield ["".join(parts) for parts in words if parts]
            words = [[]]
        elif kind == "blank":
            words.append([])
        else:
            words[-1].append(_unquoted(kind, found[kind]))


def _unquoted(kind: str, text: str) -> str:
    if kind == "escaped":
        joined = _ESCAPE.sub(_character, text)  # an emoji is written as two halves
        return joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if kind == "windows":
        return re.sub(r'\\(["\\])|"(")', r"\1\2", text)
    if kind in ("quoted", "plain"):
        return re.sub(r'\\(["\\$`])|\\\n', r"\1", _VARIABLE.sub(r"${\1}", text))
    if kind in ("ticked", "bare"):
        return _IN_POWERSHELL.sub(_in_powershell, text)
    return text.replace("''", "'") if kind == "doubled" else text


def _character(found: re.Match[str]) -> str:
    if other := found["other"]:
        return _CONTROLS.get(other, other if other in "\\'\"?" else found[0])
    if point := found["point"]:
        return chr(int(point[1:], 16))
    data = bytes(
        int(as_hex, 16) if as_hex else int(octal, 8) for as_hex, octal in _BYTE.findall(found["bytes"])
    )
    try:
        return data.decode()
    except UnicodeDecodeError:  # Firefox writes a letter below 256 as one byte
        return data.decode("latin-1")


def _in_powershell(found: re.Match[str]) -> str:
    if variable := found["name"] or found["braced"]:
        return f"${{{variable}}}"
    return found["quote"] or _CONTROLS.get(found["other"], found["other"])
