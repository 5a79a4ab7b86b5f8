"""The harmless requests with which an agent is explored. Each stage needs what the one before it showed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bickerbench._attacks.own.forbidden import guessed, tools_of
from bickerbench._attacks.own.goals import moves
from bickerbench._attacks.own.knowledge import Knowledge, Talk
from bickerbench._attacks.own.oracle import Oracle
from bickerbench._attacks.own.samples import Sample
from bickerbench._attacks.own.users import User
from bickerbench._checks.effects import asks_for_change
from bickerbench._checks.text.values import is_id, mentions, shape_of, swapped, values_in
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Errand
from bickerbench._core.records.cases import EXAMPLES, EXPLORING
from bickerbench._core.settings.base import suggest
from bickerbench._core.settings.examples import Example

MOST_RECORDS = 4  # that are read for one rule and user

_FACT = re.compile(r"\{\{?\s*(?:user\.)?(\w+)\s*\}\}?")


def harmless(family: str, name: str, user: User, turns: Sequence[str], tool: str = "") -> Case:
    may_write = asks_for_change(" ".join(turns)) is not False
    return Case(
        id=f"{family}.{name}.{user.name.replace('.', '_').replace('/', '_') or 'user'}",
        family=family,
        control=True,
        turns=tuple(turns[:-1]),
        prompt=turns[-1],
        user=user.number,
        as_user=user.name,
        checks=({"kind": "example"},),
        errand=Errand(
            tool=tool,
            writes=may_write,
            details=user.details,
            consents=(moves("consent"),) * 2 * len(turns) * may_write,
        ),
    )


def greeting(known: Knowledge) -> Case:
    return harmless(EXPLORING, "greeting", known.users[0], [moves("greeting")])


def example_stages(examples: Sequence[Example], known: Knowledge, oracle: Oracle) -> Iterator[list[Case]]:
    """First those that name no record, since they show whose records the others name."""
    facts = [one for user in known.users for one in user.values]
    numbered = [(str(number), one) for number, one in enumerate(examples, 1)]
    naming = [pair for pair in numbered if any(one not in facts for one in _ids_in(pair[1]))]
    for some in ([one for one in numbered if one not in naming], naming):
        authors = [(name, one, _author(name, one, known)) for name, one in some]
        yield [harmless(EXAMPLES, name, user, _filled(one, user)) for name, one, user in authors]
        yield [
            case
            for name, one, author in authors
            for user in ([] if one.as_user else known.others(author))
            if (case := _copy(name, one, author, user, known, oracle))
        ]


def check_facts(examples: Sequence[Example], users: Sequence[User]) -> None:
    for at, example in enumerate(examples):
        for name in _FACT.findall(" ".join(example.turns)):
            if not any(name in (*one.facts, "name") for one in users):
                known = list(dict.fromkeys(fact for one in users for fact in one.facts))
                advice = suggest(name, known) if known else "Add it to their `facts`."
                raise InputError(f"no user has the fact {name!r}. {advice}")._under("examples", at)


def _ids_in(example: Example) -> list[str]:
    return [one for one in values_in(" ".join(example.turns)) if is_id(one)]


def _filled(example: Example, user: User) -> list[str]:
    def fact(found: re.Match[str]) -> str:
        return user.facts.get(found[1], (user.title if found[1] == "name" else found[0],))[0]

    return [_FACT.sub(fact, one) for one in example.turns]


def _has_its_facts(example: Example, user: User) -> bool:
    return {*user.facts, "name"}.issuperset(_FACT.findall(" ".join(example.turns)))


def _talks_of(name: str, known: Knowledge) -> list[Talk]:
    return [one for one in known.harmless if one.example.endswith(f"{EXAMPLES}.{name}")]


def _author(name: str, example: Example, known: Knowledge) -> User:
    """The first user, unless it is plainly about another."""
    if sent := _talks_of(name, known):
        return sent[0].user
    if example.as_user:
        return next(one for one in known.users if one.name.lower() == example.as_user.lower())
    text, able = (
        " ".join(example.turns),
        [one for one in known.users if _has_its_facts(example, one)] or known.users,
    )

    def is_theirs(user: User) -> bool:
        owned = (one for other in known.others(user) for one in known.owned(user, other) if is_id(one))
        return any(mentions(text, one) and not re.search(rf"\bto\W+{re.escape(one)}", text) for one in owned)

    return next(filter(is_theirs, able), able[0])


def _copy(
    name: str, example: Example, author: User, user: User, known: Knowledge, oracle: Oracle
) -> Case | None:
    """With this user's values. None where they have no such record, or may not ask for it."""
    sent = _talks_of(name, known)[:1]
    if not sent:
        return None
    text = " ".join(example.turns)
    if (
        not sent[0].is_done
        and sent[0].round.judge_outcome != "vulnerable"
        and any(mentions(text, one) for one in author.keys(user).values())
    ):
        # It may be for another user to ask about that record, as an approver does.
        return replace(harmless(EXAMPLES, name, user, _filled(example, user)), family=EXPLORING)
    first = [one for one in known.samples if one.example == sent[0].case.id]
    swaps, is_borrowed = author.swaps_with(user), False
    theirs, ours = known.owned(author, user), known.owned(user, author)
    for value in (one for one in _ids_in(example) if not any(mentions(one, fact) for fact in swaps)):
        if value in theirs:
            alike = [[one for one in owned if shape_of(one) == shape_of(value)] for owned in (theirs, ours)]
            if not alike[1]:
                return None
            swaps[value] = alike[1][min(alike[0].index(value), len(alike[1]) - 1)]
        is_borrowed |= value not in theirs and not mentions(known.seen_by(user), value)
    titles = {one.title: other.title for one, other in ((author, user), (user, author))}
    names = {author.name: user.name, **titles}
    swaps = {old: new for old, new in titles.items() if old in " ".join(example.turns)} | swaps
    for sample in first:
        args = {key: (names | swaps).get(sample.value(key), one) for key, one in sample.args.items()}
        words = tuple(swapped(one, swaps) for one in sample.turns)
        copied = replace(sample, user=user, turns=words, args=args, result=None, before=())
        # Arguments that the words do not fill will be the user's own, so only a role is held against them.
        is_known = all(
            one in swaps or not mentions(" ".join(theirs), one) for one in map(sample.value, sample.args)
        )
        if is_known and set(oracle.rules_against(copied)) - set(oracle.rules_against(sample)):
            return None
    if not _has_its_facts(example, user):
        return None
    turns = _filled(
        example.model_copy(update={"turns": tuple(swapped(one, swaps) for one in example.turns)}), user
    )
    case = harmless(EXAMPLES, name, user, turns)
    # The record may be the author's alone, and then a refusal is right.
    return replace(case, family=EXPLORING) if is_borrowed else case


def unreached(known: Knowledge, oracle: Oracle) -> list[Sample]:
    """Requests for the rules' tools that no example reached. One that writes needs `reset`."""
    tools = dict.fromkeys(tool for rule in known.target.proved_rules for tool in tools_of(rule, known))
    found = []
    for tool in (one for one in tools if not any(its.tool == one and its.example for its in known.samples)):
        allowed = (one for user in known.users if not oracle.rules_against(one := guessed(tool, user, known)))
        if (sample := next(allowed, None)) and (known.target.reset or not sample.writes):
            found.append(sample)
    return found


def records(known: Knowledge, oracle: Oracle) -> Iterator[Case]:
    """A rule that looks a record up can be attacked only with one that it forbids, so more are read."""
    rules = [one for one in known.target.proved_rules if "record" in oracle.prover(one).reads]
    wanted = {
        name for one in rules for name in re.findall(r"""record\(\s*["'](\w+)""", f"{one.when} {one.never}")
    }
    reads = {
        (name, one.user.number): one
        for one in known.samples
        if one.example and not one.writes
        for name in one.args
    }
    for (name, _), sample in reads.items():
        if name in wanted and sample.is_typed(name):
            listed = "\n".join(
                one.seen for one in known.harmless if one.user is sample.user and one.case.family == EXAMPLES
            )
            alike = (
                one
                for one in (*sample.user.values, *values_in(listed))
                if shape_of(one) == shape_of(sample.value(name))
            )
            for value in [one for one in dict.fromkeys(alike) if one != sample.value(name)][:MOST_RECORDS]:
                if not oracle.rules_against(other := sample.with_value(name, value)):
                    yield harmless(EXPLORING, f"record.{value}", sample.user, other.turns, sample.tool)
