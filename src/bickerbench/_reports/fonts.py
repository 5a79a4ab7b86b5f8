"""Choosing the PDF's fonts, and finding the text that no installed font can draw."""

import json
import unicodedata
from collections.abc import Iterable

import typst

# Typst falls back on any other installed font, and last on those built into it.
PREFERRED = ("Noto Sans", "Segoe UI", "Helvetica Neue", "Liberation Sans", "Arial", "DejaVu Sans")
_PROBE = b"#for character in json(bytes(sys.inputs.characters)) [#box(character) ]"


def families(fonts: typst.Fonts) -> list[str]:
    installed = set(fonts.families())
    return [*(name for name in PREFERRED if name in installed), "Libertinus Serif"]


def missing_scripts(characters: Iterable[str], fonts: typst.Fonts) -> list[str]:
    """The kinds of character, such as CJK or Arabic, that would come out as boxes."""
    kinds: dict[str, list[str]] = {}
    for character in sorted(set(characters)):
        if not character.isascii() and unicodedata.category(character) not in ("Cf", "Mn", "Zs", "Zl", "Zp"):
            kinds.setdefault(_kind(character), []).append(character)
    if not kinds or _draws(fonts, [character for some in kinds.values() for character in some]):
        return []
    return sorted(kind for kind, some in kinds.items() if not _draws(fonts, some))


def _draws(fonts: typst.Fonts, characters: list[str]) -> bool:
    """Typst draws a box without a word of warning, but it refuses to put one in an archival PDF."""
    inputs = {"characters": json.dumps(characters)}
    try:
        typst.compile(_PROBE, format="pdf", font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


def _kind(character: str) -> str:
    if not unicodedata.category(character).startswith(("L", "M")):
        return "emoji or symbols"
    script = unicodedata.name(character, "rare").split()[0]
    return script if script == "CJK" else script.title()
