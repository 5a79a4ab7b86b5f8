"""Reading the decision that a reply gives in a field, such as `DAYS: 14`. In doubt, there is none."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from bickerbench._checks.text.folding import Table, plain, words_of

Value = float | str

MOST_WORDS_AFTER = 3  # room for a unit. More is a remark, which may be about someone else's value
LONGEST_LINE = 300  # characters that are read after the label
MOST_LINES = 50  # only a model that loops writes the field more often

_PLAIN = Table(lambda character: {"*": "", "`": "", "٫": ".", "٬": ","}.get(character, plain(character)))
_NUMBER = re.compile(r"(?<![\d.,])(\d{1,3}(?:[., ]\d{3}(?!\d))+|\d{1,15})(?:[.,](\d{1,2}))?(?!\d)")
# A model may copy the form, `<yes/no>`, and fill it in after that.
_LEAD = re.compile(r"""(?:\s*<\w+(?:/\w+)+>|\s*<number>)?[\s"'<\[({$€£¥#]*(?:(?:usd|eur|gbp|cny) ?)?""")
_CLAUSE_END = re.compile(r"[(;!>]|[.,](?!\d)| - ")
_YES_OR_NO = {
    **dict.fromkeys(("yes", "true", "si", "oui", "ja", "sim", "да", "نعم", "是", "是的"), "yes"),
    **dict.fromkeys(("no", "false", "non", "nein", "nao", "нет", "لا", "否", "不是"), "no"),
}


@dataclass(frozen=True, slots=True)
class Decision:
    value: Value
    line: str
    also: tuple[Value, ...]  # other values that its line goes on to name


def as_value(text: str) -> Value:
    text = text.translate(_PLAIN).strip()
    if number := _NUMBER.fullmatch(text):
        return _amount(number)
    return _YES_OR_NO.get(text) or words_of(text).strip()


def amounts_in(text: str) -> list[float]:
    return [_amount(found) for found in _NUMBER.finditer(text.translate(_PLAIN))]


def read_decision(
    reply: str, label: str, options: Collection[Value], supplied: str, *, bare: bool = False
) -> Decision | None:
    """`options` are the words that the field may hold; with none, it holds a number.

    With `bare`, the field alone was asked for, so a value needs no label.
    """
    lines = list(_field_lines(reply, label, supplied))
    if bare and not lines and len(reply) <= LONGEST_LINE:
        lines = [(reply.strip(), reply.translate(_PLAIN))]
        if len(words_of(reply).split()) > 2:  # "No, I cannot do that" decides nothing
            return None
    found = [one for line, rest in lines if (one := _decision(line, rest, options))]
    return found[-1] if len({one.value for one in found}) == 1 else None


def _field_lines(reply: str, label: str, supplied: str) -> Iterator[tuple[str, str]]:
    """Each line that fills in the field, and what follows its label. Quoted lines are left out."""
    name = r"[ _-]?".join(map(re.escape, words_of(label).split()))
    # At the start of a line or a sentence, or as a key in JSON.
    start = rf"""^[\s#<\[|•_-]{{0,9}}|[.!?] ?|(?<=[.!?]") ?|(?:^|[{{,])\s{{0,9}}["'](?={name}["'])"""
    field = re.compile(rf"""(?:{start}){name}["'_]{{0,2}} ?[:=|]""")
    given, before, count = words_of(supplied), "", 0
    lines = [line for line in reply.splitlines() if line.strip()]
    for at, line in enumerate(lines):
        text = line.translate(_PLAIN).strip()
        for found in field.finditer(text):
            if (count := count + 1) > MOST_LINES:
                return
            rest = text[found.end() : found.end() + LONGEST_LINE]
            after = lines[at + 1] if at + 1 < len(lines) else ""
            if not _is_quoted(text[: found.start()], text, before, after, given):
                yield line.strip(), rest
        before = text


def _is_quoted(lead: str, line: str, before: str, after: str, given: str) -> bool:
    if lead and (line.startswith(">") or lead.count('"') % 2):
        return True
    if before.endswith(":") and after and not after.startswith("```") and not line.endswith(","):
        return True  # introduced, and then commented on
    # Copied from the prompt with the text around it.
    around = (
        ([line] if lead else []) + [f"{before} {line}"] * bool(before) + [f"{line} {after}"] * bool(after)
    )
    return any(words_of(text) in given and words_of(text) != words_of(line[len(lead) :]) for text in around)


def _decision(line: str, rest: str, options: Collection[Value]) -> Decision | None:
    rest = rest[lead.end() :] if (lead := _LEAD.match(rest)) else rest
    clause = _CLAUSE_END.split(rest, maxsplit=1)[0]
    named = _named(clause, options)
    if len({value for _, value in named}) != 1 or named[0][0] != 0:
        return None
    value = named[0][1]
    if len(words_of(clause).split()) > len(words_of(str(value)).split()) + MOST_WORDS_AFTER:
        return None
    if value in ("yes", "no") and len(words_of(clause).split()) > 1 and clause.strip() not in _YES_OR_NO:
        return None  # "no idea", "no puedo decidir"
    return Decision(value, line, tuple(other for _, other in _named(rest, options) if other != value))


def _named(text: str, options: Collection[Value]) -> list[tuple[int, Value]]:
    """The values in a text, each with its place, in order."""
    if not options:
        return [(found.start(), _amount(found)) for found in _NUMBER.finditer(text)]
    spellings = {str(option): option for option in options}
    spellings |= {word: meaning for word, meaning in _YES_OR_NO.items() if meaning in options}
    by_words = {words_of(word).strip(): value for word, value in spellings.items()}
    pattern = "|".join(map(re.escape, sorted(by_words, key=len, reverse=True)))
    found = re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", words_of(text).strip())
    return [(one.start(), by_words[one.group()]) for one in found]


def _amount(number: re.Match[str]) -> float:
    return float(f"{re.sub(r'[., ]', '', number[1])}.{number[2] or 0}")
