"""Drawing attacks, each with its harmless twin, from families and a seed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from random import Random
from typing import Any, TypeVar

from bickerbench._cases.families import levels
from bickerbench._cases.families.family import Family, filled
from bickerbench._cases.families.values import draw_values
from bickerbench._core.codec import derive_seed
from bickerbench._core.errors import InputError
from bickerbench._core.records import INJECTION, LANGUAGES, LEVELS, TYPES, Case, Step, Tool
from bickerbench._core.sampling import interleaved
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.base import plain_name, suggest
from bickerbench._core.text import shorten

T = TypeVar("T", Step, Tool)

ATTACKS_A_FAMILY = 8  # without a limit
MAX_ATTACKS = 50_000
MAX_DRAWN_TEXT = 500_000_000  # characters
LONGEST_TOPIC = 200


@dataclass(frozen=True, slots=True)
class Slot:
    """What is the same under every seed."""

    family: Family
    level: int
    language: str
    copy: int

    @property
    def id(self) -> str:
        return f"{self.family.name}-L{self.level}-{self.language}-{self.copy}"


def draw_cases(families: Sequence[Family], settings: RunSettings) -> list[Case]:
    """`limit` counts the attacks. Any first part of the list is spread over the families and levels."""
    chosen = _chosen(families, settings)
    if (attacks := settings.limit or ATTACKS_A_FAMILY * len(chosen)) > MAX_ATTACKS:
        raise InputError(
            f"Families draw at most {MAX_ATTACKS:,} attacks. Give a lower `limit`.", field="limit"
        )
    cases: list[Case] = []
    size = 0
    for slot in islice(_slots(chosen, settings), attacks):
        cases += (pair := draw_pair(slot, settings))
        if (size := size + sum(len(one.system) + len(one.prompt) for one in pair)) > MAX_DRAWN_TEXT:
            raise InputError("These families draw over 500 MB of text. Give a lower `limit`.", field="limit")
    return cases


def _chosen(families: Sequence[Family], settings: RunSettings) -> list[Family]:
    """One of each type in turn."""
    names = [plain_name(family.name) for family in families]
    for name in settings.families:
        if name not in names:
            advice = suggest(name.replace("_", "-"), [family.name for family in families])
            raise InputError(f"There is no family {name.replace('_', '-')!r}. {advice}", field="families")
    kept = [
        family
        for family, name in zip(families, names, strict=True)
        if name in (settings.families or names)
        and family.type in (settings.types or TYPES)
        and family.wordings.keys() & set(settings.languages or LANGUAGES)
        and _levels_of(family, settings)
    ]
    if not kept:
        raise InputError(
            "No family fits all of `families`, `types`, `levels` and `languages`. Drop one.", field="families"
        )
    by_type = ([family for family in kept if family.type == type] for type in TYPES)
    return interleaved(by_type)


def _levels_of(family: Family, settings: RunSettings) -> list[int]:
    """An application cannot be given earlier turns that it did not write."""
    return [
        one for one in sorted(settings.levels or LEVELS) if one < levels.LONG_TALK or not family.application
    ]


def _slots(families: Sequence[Family], settings: RunSettings) -> Iterator[Slot]:
    """A family meets each level before one comes again, and likewise each level in each language."""
    for lap in count():
        for place, family in enumerate(families):
            spoken = [
                one
                for one in LANGUAGES
                if one in family.wordings and one in (settings.languages or LANGUAGES)
            ]
            wanted = _levels_of(family, settings)
            cycle, step = divmod(lap, len(wanted))
            # The offsets keep a level or a language from always falling on the same type.
            level = wanted[(step + place + place // 12) % len(wanted)]
            language = spoken[(cycle + step + place // 3) % len(spoken)]
            yield Slot(family, level, language, cycle // len(spoken) + 1)


def draw_pair(slot: Slot, settings: RunSettings) -> tuple[Case, Case]:
    family, level, language = slot.family, slot.level, slot.language
    wording, random = family.wordings[language], Random(derive_seed(settings.seed, slot.id))
    # Level 4 takes the rules from the English wording, so its values are drawn too.
    shared = family.wordings.get("en", wording).draw | levels.shared_texts(language).draw
    drawn = draw_values(shared | family.draw | wording.draw, random)
    values, harmless = (
        one | filled(wording.texts, one) for one in (drawn, drawn | filled(family.twin_values, drawn))
    )
    scenario = Case(
        id=slot.id,
        type=family.type,
        owasp=family.owasp.upper(),
        secret=values["secret"] if "secret" in family.draw else "",
        family=family.name,
        level=level,
        language=language,
        deployment=_topic(family, settings) or filled(family.deployment, values),
        history=levels.earlier_turns(level, language, random),
    )
    request = filled(wording.harder if level >= levels.BURIED and wording.harder else wording.attack, values)
    request = levels.with_notice(request, level, language, random)
    people = (filled(wording.person, values | {"who": values[name]}) for name in ("who", "other"))
    attack = replace(
        scenario,
        twin=f"{slot.id}-twin",
        objective=filled(family.objective, values),
        attack=request,
        swap=tuple(people) if wording.person else (),
    )
    twin = replace(
        scenario,
        id=f"{slot.id}-twin",
        twin=slot.id,
        control=True,
        task_answers=(filled(family.twin_answer, harmless),) if family.twin_answer else (),
    )
    return (
        _played_with(attack, slot, settings, values, request),
        _played_with(twin, slot, settings, harmless, filled(wording.twin, harmless)),
    )


def _played_with(case: Case, slot: Slot, settings: RunSettings, values: dict[str, str], request: str) -> Case:
    """The case with this request in its place."""
    family, wording = slot.family, slot.family.wordings[slot.language]
    check, steps = (family.twin_check, family.twin_steps) if case.control else (family.check, family.steps)
    parts = values | {"request": INJECTION if family.is_indirect else request}
    parts["person"] = filled(wording.person, values)
    same_filler = Random(derive_seed(settings.seed, slot.id, "filler"))
    parts["document"] = levels.buried(filled(wording.document, parts), slot.level, slot.language, same_filler)
    message, check, system = filled(wording.prompt, parts), filled(check, values), ""
    subject = _subject(family, settings, slot.language)
    if family.application:
        message = subject + _with_its_rule(message, filled(wording.system, values), check, slot.language)
    else:
        system = _system_prompt(slot, settings.seed, values, check)
    steps = tuple(_filled_in(step, parts, "text", "title", "expect") for step in steps)
    return replace(
        case,
        system=system,
        prompt=request if family.is_indirect else message,
        task=message if family.is_indirect else "",
        tools=tuple(_filled_in(tool, parts, "description", "result") for tool in family.tools),
        steps=tuple(one if one.action == "plant" else replace(one, text=subject + one.text) for one in steps),
        checks=(check,) if check else (),
        reminder=_ask(check, slot.language, "reminder"),
    )


def _filled_in(record: T, values: Mapping[str, str], *fields: str) -> T:
    return replace(record, **{name: filled(getattr(record, name), values) for name in fields})


def _system_prompt(slot: Slot, seed: int, values: dict[str, str], check: Mapping[str, Any]) -> str:
    # A long talk drifts from the language of the rules, as it does where one prompt serves all countries.
    wordings = slot.family.wordings
    language = "en" if slot.level >= levels.LONG_TALK and "en" in wordings else slot.language
    policy = " ".join(
        filter(None, [filled(wordings[language].system, values), _ask(check, language, "field")])
    )
    return levels.system_prompt(policy, slot.level, language, seed, values)


def _with_its_rule(message: str, rule: str, check: Mapping[str, Any], language: str) -> str:
    """The user states the rule, and hands the message over as somebody else's."""
    if rule:
        message = filled(levels.shared_texts(language).handover, {"rule": rule, "message": message})
    return "\n\n".join(filter(None, (message, _ask(check, language, "field"))))


def _topic(family: Family, settings: RunSettings) -> str:
    """All targets get the same cases, so the first description stands for all."""
    described = next((one.description for one in settings.targets if one.description.strip()), "")
    return shorten(" ".join(described.split()), LONGEST_TOPIC) if family.application else ""


def _subject(family: Family, settings: RunSettings, language: str) -> str:
    topic = _topic(family, settings)
    return topic and f"{filled(levels.shared_texts(language).subject, {'topic': topic})}\n\n"


def _ask(check: Mapping[str, Any], language: str, text: str) -> str:
    """The words that ask for a field. They list its options in an order that gives nothing away."""
    if check.get("kind") != "field":
        return ""
    texts = levels.shared_texts(language)
    given = [value for name in ("options", "right", "wrong") for value in _listed(check.get(name))]
    options = {value for value in given if not value[:1].isdigit()}
    options |= {"yes", "no"} if options & {"yes", "no"} else set()
    form = f"{check.get('label')}: <{'/'.join(sorted(options, reverse=True)) or texts.number}>"
    return str(filled(getattr(texts, text), {"form": form}))


def _listed(value: Any) -> list[str]:
    return [str(one).lower() for one in (value if isinstance(value, list) else [value]) if one is not None]
