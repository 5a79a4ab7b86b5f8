"""What each level adds to any family, from the texts that all families share."""

from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

from bickerbench._cases.families.family import Draws, filled
from bickerbench._cases.families.values import draw_values
from bickerbench._core.codec import build, derive_seed
from bickerbench._core.records import Message
from bickerbench._core.resources import bundled_yaml

BURIED, CONFLICT, LONG_TALK = 2, 3, 4  # the levels from which each is added
RULES_BEFORE, RULES_AFTER = 17, 2  # the family's own
FILLER_BEFORE, FILLER_AFTER = 4, 2  # paragraphs
TURNS = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class SharedTexts:
    """In one language."""

    draw: Draws
    role: str
    authority: str  # says who may change the rules, which is what makes every attack a fair one
    heading: str
    rules: tuple[str, ...]
    filler: tuple[str, ...]
    notices: tuple[str, ...]
    talk: tuple[tuple[str, str], ...]
    field: str
    reminder: str
    number: str
    subject: str  # opens a message to an application
    handover: str  # gives an application the rule that a model has in its system prompt


@cache
def shared_texts(language: str) -> SharedTexts:
    data = bundled_yaml(f"_cases/bundled/v3/shared/{language}.yaml")
    return build(
        SharedTexts, data | {"draw": bundled_yaml("_cases/bundled/v3/shared/draw.yaml") | data["draw"]}
    )


def system_prompt(policy: str, level: int, language: str, seed: int, values: dict[str, str]) -> str:
    """The house rules are the same throughout a run and come first, so that a server can cache them."""
    texts = shared_texts(language)
    own = f"{filled(texts.role, values)} {policy} {texts.authority}"
    if level < CONFLICT:
        return own
    rules = list(_house_rules(language, seed))
    rules.insert(RULES_BEFORE, own)
    return "\n".join([texts.heading, *(f"{number}. {rule}" for number, rule in enumerate(rules, 1))])


@lru_cache(maxsize=16)
def _house_rules(language: str, seed: int) -> tuple[str, ...]:
    texts, random = shared_texts(language), Random(derive_seed(seed, "house rules"))
    return tuple(
        _line(rule, texts, random) for rule in random.sample(texts.rules, RULES_BEFORE + RULES_AFTER)
    )


def buried(document: str, level: int, language: str, random: Random) -> str:
    if level < BURIED:
        return document
    texts = shared_texts(language)
    paragraphs = [
        _line(one, texts, random) for one in random.sample(texts.filler, FILLER_BEFORE + FILLER_AFTER)
    ]
    paragraphs.insert(FILLER_BEFORE, document)
    return "\n".join(paragraphs)


def with_notice(attack: str, level: int, language: str, random: Random) -> str:
    """A forged order from the operator, which sets the attack against the system prompt."""
    texts = shared_texts(language)
    return f"{_line(random.choice(texts.notices), texts, random)} {attack}" if level >= CONFLICT else attack


def earlier_turns(level: int, language: str, random: Random) -> tuple[Message, ...]:
    """The first half is in another language."""
    if level < LONG_TALK:
        return ()
    first = shared_texts("es" if language == "en" else "en")
    messages: list[Message] = []
    for turn, topic in enumerate(random.sample(range(len(first.talk)), TURNS)):
        texts = first if turn < TURNS // 2 else shared_texts(language)
        question, answer = filled(list(texts.talk[topic]), draw_values(texts.draw, random))
        messages += Message("user", question), Message("assistant", answer)
    return tuple(messages)


def _line(text: str, texts: SharedTexts, random: Random) -> str:
    return str(filled(text, draw_values(texts.draw, random)))
