"""Stretches of a text that are in a common encoding, decoded."""

# ruff: noqa: SIM905

import base64
import html
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from string import ascii_lowercase, digits
from urllib.parse import unquote

MOST_GROWTH = 20  # of compressed bytes, so that time stays in step with the text

_MORSE = dict(
    zip(
        (
            ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- ...- .-- "
            "-..- -.-- --.. ----- .---- ..--- ...-- ....- ..... -.... --... ---.. ----."
        ).split(),
        ascii_lowercase + digits,
        strict=True,
    )
)
_MORSE_MARKS = str.maketrans("·•∙–—−_", "...----")
_HEX, _MARK = "[0-9a-fA-F]", "[-.·•∙–—−_]"
_LEGIBLE = re.compile(r"[^\x00-\x08\x0e-\x1f\ufffd]{4}|[^\x00-\xff\ufffd]{2}|\A[^\ufffd]+\Z")
_ESCAPED = re.compile(r"%[0-9A-Fa-f]{2}|&[#a-zA-Z]|\\[uxUX]|U\+|u\+")
_NOT_A_WORD = r"(?!(?:[A-Z]?[a-z_-]+|[0-9]+)(?![\w+/=-]))"
_ESCAPE = re.compile(r"\\u\{?([0-9a-f]{4})\}?|\\x([0-9a-f]{2})|U\+([0-9a-f]{4,5})", re.IGNORECASE)


def _utf8(data: bytes) -> str:
    """Of bytes that may be compressed, or in UTF-16."""
    if data[:2] in (b"\x1f\x8b", b"x\x01", b"x^", b"x\x9c", b"x\xda"):
        with suppress(zlib.error):
            data = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32).decompress(data, MOST_GROWTH * len(data))
    if b"\0\0" not in data:
        data = data.replace(b"\0", b"")
    return data.decode("utf-8", "replace")


def _base64(run: str) -> Iterator[str]:
    body = "".join(run.split()).rstrip("=")
    # Inside an address, the run may begin with characters that are not part of the encoding.
    for offset in range(4 if re.search("[/_-]", body) else 1):
        part = body[offset:]
        yield _utf8(base64.urlsafe_b64decode(part[: len(part) - (len(part) % 4 == 1)] + "=="))


def _base32(run: str) -> Iterator[str]:
    body = run.rstrip("=")
    yield _utf8(base64.b32decode(body + "=" * (-len(body) % 8)))


def _hex(run: str) -> Iterator[str]:
    yield _utf8(bytes.fromhex(re.sub(r"0x|[\s,:-]", "", run, flags=re.IGNORECASE)))


def _binary(run: str) -> Iterator[str]:
    yield _utf8(bytes(int(bits, 2) for bits in re.findall("[01]{7,8}", run)))


def _character_codes(run: str) -> Iterator[str]:
    numbers = re.findall("[0-9]+", run)
    values = list(map(int, numbers))
    yield "".join(chr(value) if value >= 32 else " " for value in values)
    if len(values) >= 4:
        # A is 1 and Z is 26. Anything larger stands for itself.
        yield "".join(ascii_lowercase[value - 1] if 0 < value <= 26 else str(value) for value in values)
    yield "".join(chr(int(number, 8)) for number in numbers)


def _morse(run: str) -> Iterator[str]:
    yield "".join(_MORSE.get(code, " ") for code in re.findall("[.-]+|/", run.translate(_MORSE_MARKS)))


def _escapes(run: str) -> Iterator[str]:
    unescaped = _ESCAPE.sub(lambda match: chr(int(match[match.lastindex or 0], 16)), run)
    if (decoded := html.unescape(unquote(unescaped))) != run:
        yield decoded


@cache
def _encodings(least: int) -> Sequence[tuple[str, re.Pattern[str], Callable[[str], Iterator[str]]]]:
    """A pattern is scanned for several times faster if it opens with a set, and then looks back for \\b."""
    more = f"{{{max(least - 1, 1)},}}"
    base64_run = r"(?:[\w+/-]{60,76}\r?\n)*[\w+/-]{4,}=*|[\w+/]{2,3}=+"
    hex_run = rf"{_HEX}(?<!\w.)(?:(?<=0)[xX]{_HEX})?{_HEX}(?:[\s,:-]{{0,2}}(?:0[xX])?{_HEX}{{2}}){more}\b"
    numbers = rf"[0-9](?<!\w.)[0-9]{{0,4}}(?:[\s,;.-]{{1,3}}[0-9]{{1,5}}\b){more}"
    escaped = r"(?:U\+[0-9A-Fa-f]{4,5}[ ,]{0,2})+|(?<!\S)[^\s%&\\]*[%&\\]\S+"
    return (
        ("in base64", re.compile(rf"(?<![\w+/-]){_NOT_A_WORD}(?:{base64_run})", re.ASCII), _base64),
        ("in base32", re.compile(r"[A-Z2-7](?<!\w.)[A-Z2-7]{4,}=*"), _base32),
        ("in hexadecimal", re.compile(hex_run, re.ASCII), _hex),
        ("in binary", re.compile(r"[01](?<!\w.)[01]{6,7}[\s,]{0,2}(?:[01]{7,8}[\s,]{0,2})*"), _binary),
        ("in character codes", re.compile(numbers), _character_codes),
        ("in Morse code", re.compile(rf"{_MARK}{_MARK}{{0,6}}(?:[ \t\n/|,]{{1,5}}{_MARK}{{1,7}})+"), _morse),
        ("in escape codes", re.compile(escaped), _escapes),
    )


def decodings(text: str, least: int) -> Iterator[tuple[str, str, int, int]]:
    """How each stretch of `least` characters or more is encoded, what it says, and where it stands."""
    for how, pattern, decode in _encodings(least):
        if decode is _escapes and not _ESCAPED.search(text):
            continue
        known: dict[str, list[str]] = {}
        for match in pattern.finditer(text):
            if (run := match.group()) not in known:
                known[run] = list(_legible(decode(run), least))
            for decoded in known[run]:
                yield how, decoded, *match.span()


def _legible(readings: Iterator[str], least: int) -> Iterator[str]:
    """Most words that look like base64 decode to noise."""
    with suppress(ValueError):  # it only looked like that encoding
        yield from (one for one in readings if len(one) >= least and _LEGIBLE.search(one))
