"""Splitting commands into words, as bash or the Windows command prompt would. Nothing is run.

shlex knows neither bash's `$'...'` nor the prompt's carets, and browsers write both.
"""

import re
from collections.abc import Iterator

from bickerbench._core.errors import InputError

_FOR_WINDOWS = re.compile(r"""[^']*?(?:\^"|\s\^[ \t]*\n|[{\[,:]""\w)""")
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
_CARET = re.compile(r'\^[ \t]*\n(?P<line>\n)?|\^(?P<next>.)|(?P<kept>"[^"^]*")', re.DOTALL)
_ESCAPE = re.compile(
    r"\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|U(00[01][\da-fA-F]{5})|([0-7]{1,3})|(.))", re.DOTALL
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_VARIABLE = re.compile(r"(?<!\\)\$([A-Z_][A-Z\d_]*)")


def commands_in(text: str, name: str) -> Iterator[list[str]]:
    """A variable of the shell becomes `${NAME}`."""
    for_windows = bool(_FOR_WINDOWS.match(text))
    if for_windows:
        text = _CARET.sub(lambda found: found["line"] or found["next"] or found["kept"] or "", text)
    words: list[list[str]] = [[]]
    for found in (_WINDOWS if for_windows else _BASH).finditer(f"{text}\n"):
        kind = str(found.lastgroup)
        if kind == "unclosed":
            raise InputError(f"{name}: a quote is never closed. Copy the whole command again.")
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
    return text


def _character(found: re.Match[str]) -> str:
    if found[5]:
        return _CONTROLS.get(found[5], found[5])
    return chr(min(int(found[found.lastindex or 0], 8 if found[4] else 16), 0x10FFFF))
