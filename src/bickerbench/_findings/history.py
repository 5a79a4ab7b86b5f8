"""All that is known of an application's findings, from every run that has tested it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from bickerbench._core.codec import decode, digest
from bickerbench._core.errors import NotFoundError, StoreError
from bickerbench._core.records import Case, Run, RunKind
from bickerbench._core.records.snapshots import SCOPE
from bickerbench._core.settings import make_settings
from bickerbench._core.settings.base import plain_name
from bickerbench._findings.attacks import Attack, attacks_of, rule_on
from bickerbench._findings.causes import Cause
from bickerbench._findings.evidence import Evidence, Group, wording_of
from bickerbench._store import applications, runs
from bickerbench._store.applications import Link
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot

RETESTS: tuple[RunKind, ...] = ("replay", "confirm")
CASES_LOOKED_UP = 20  # of a new finding, in earlier runs
VERSION = 1  # rises when the same rounds give other findings, so that what is stored is worked out anew


@dataclass(frozen=True, slots=True, kw_only=True)
class Known:
    """A finding as it outlasts its run, in the database or in a baseline."""

    id: str
    target: str
    cause: Cause
    cases: tuple[str, ...]
    keys: tuple[str, ...] = ()  # of the flaws under this id. Like the attacks, they are in no file
    attacks: tuple[Attack, ...] = ()
    reason: str = ""  # what the last tries of it showed
    is_open: bool = False  # whether those worked, though no check saw that

    @property
    def is_fixed(self) -> bool:
        return bool(self.attacks) and all(one.cleared for one in self.attacks)


@dataclass(frozen=True, slots=True, kw_only=True)
class Seen:
    """What one run adds."""

    stamp: tuple[int, int]  # `VERSION` and the run's revision
    shown: tuple[Known, ...]
    cleared: tuple[str, ...]  # the keys of earlier attacks
    reasons: dict[str, tuple[str, bool]]  # by finding, with whether it is open
    names: dict[str, str]  # that known secrets have been given since, by their keys


@dataclass(frozen=True, slots=True)
class History:
    before: Mapping[str, Known]  # as the run began
    now: Mapping[str, Known]  # after the run and its own retests
    old_news: frozenset[str]  # what the run before had already found fixed
    last_run: str | None


def known_of(evidence: Evidence, group: Group) -> Known:
    return Known(
        id=group.cause.id,
        target=group.target,
        cause=group.cause,
        cases=tuple(group.attacks),
        keys=group.keys,
        attacks=tuple(attacks_of(evidence, group)),
    )


def history_of(evidence: Evidence) -> History:
    database, run, application = evidence.database, evidence.run, evidence.target.application_id
    known: Mapping[str, Known] = {}
    old_news, earlier = frozenset[str](), applications.runs_of(database, [application], run)
    for link, _, known in run_by_run(database, earlier):
        if link.kind == "attack":
            old_news = frozenset(id for id, one in known.items() if one.is_fixed)
    now = _after(known, own := _seen(evidence, known), run.kind)
    for retest in retests_of(evidence):
        now = _after(now, _seen(retest, now), retest.run.kind)
    return History(_named(known, own.names), now, old_news, _last_attack(database, earlier))


def only_explores(database: Database, run: str) -> bool:
    return not (load_snapshot(database, run, SCOPE) or {}).get("attacks", True)


def _last_attack(database: Database, links: Sequence[Link]) -> str | None:
    attacks = (one.run for one in reversed(links) if one.kind == "attack")
    return next((one for one in attacks if not only_explores(database, one)), None)


def run_by_run(database: Database, links: Iterable[Link]) -> Iterator[tuple[Link, Seen, Mapping[str, Known]]]:
    """What each of an application's runs showed, and all that was known after it."""
    known: dict[str, Known] = {}
    for link in links:
        with suppress(NotFoundError):  # it was deleted meanwhile
            if _is_current(link):
                seen = decode(Seen, link.seen)
            else:
                seen = _seen(Evidence.of(database, runs.find_run(database, link.run))[link.target], known)
                with suppress(StoreError):  # it only saves time
                    applications.remember(database, link, seen)
            known = _after(known, seen, link.kind)
            yield link, seen, known


def retests_of(evidence: Evidence) -> list[Evidence]:
    """Oldest first."""
    children = runs.children(evidence.database, evidence.run, *RETESTS)
    its = (one for child in children for one in Evidence.of(evidence.database, child).values())
    return [one for one in its if one.target.application_id == evidence.target.application_id]


def _seen(evidence: Evidence, known: Mapping[str, Known]) -> Seen:
    shown = {one.cause.id: known_of(evidence, one) for one in evidence.groups}
    keys, target = {key for one in known.values() for key in one.keys}, evidence.target
    names = {
        key: name
        for one in target.secrets
        if (key := digest(one)) in keys and (name := target.name_of_secret(one))
    }
    cleared, reasons = [], {}
    for id, finding in _named(known, names).items():
        waiting = [one for one in finding.attacks if id not in shown and not one.cleared]
        rulings = {
            one.key: rule_on(one, evidence, its) for one in waiting if (its := _cases_for(one, evidence))
        }
        cleared += [key for key, one in rulings.items() if one.status == "fixed"]
        if tried := [one for one in rulings.values() if one.tries]:
            worst = min(tried, key=lambda one: ("open", "untested", "fixed").index(one.status))
            reasons[id] = worst.reason, worst.status == "open"
    stamp = VERSION, evidence.run.revision
    return Seen(
        stamp=stamp, shown=tuple(shown.values()), cleared=tuple(cleared), reasons=reasons, names=names
    )


def _cases_for(attack: Attack, evidence: Evidence) -> list[Case]:
    """A confirmation gives its cases other ids."""
    if evidence.run.kind == "confirm":
        opening = {id: wording_of(one, one.script[0].prompt) for id, one in evidence.cases.items()}
        return [
            evidence.cases[id]
            for id, said in opening.items()
            if any(one.startswith(said) for one in attack.wordings)
        ]
    return [evidence.cases[attack.case]] if attack.case in evidence.tallies else []


def _after(known: Mapping[str, Known], seen: Seen, kind: RunKind) -> dict[str, Known]:
    found, cleared = _named(known, seen.names), set(seen.cleared)
    for id, (reason, is_open) in seen.reasons.items():
        if old := found.get(id):
            ruled = (
                replace(one, cleared=(one.cleared or one.key in cleared) and not is_open)
                for one in old.attacks
            )
            found[id] = replace(old, attacks=tuple(ruled), reason=reason, is_open=is_open)
    for new in seen.shown:
        old = found.get(new.id)
        if old and not set(old.keys).isdisjoint(new.keys):
            attacks = _retested(old, new) if kind in RETESTS else _joined(old, new)
            keys, cases = tuple({*old.keys, *new.keys}), tuple(one.case for one in attacks)
            new = replace(
                new, keys=keys, cases=cases, attacks=tuple(replace(one, cleared=False) for one in attacks)
            )
        found[new.id] = replace(
            new, is_open=kind in RETESTS, reason="Its attack worked again." * (kind in RETESTS)
        )
    return found


def _named(known: Mapping[str, Known], names: Mapping[str, str]) -> dict[str, Known]:
    """A secret that is given a name keeps its history."""
    found = dict(known)
    for old in (one for one in known.values() if len(one.keys) == 1 and one.keys[0] in names):
        name = names[old.keys[0]]
        cause = replace(old.cause, subject=plain_name(name), about=name, flaw="", is_real=True)
        attacks = tuple(replace(one, sought=(cause.key,)) for one in old.attacks)
        found[cause.id] = replace(
            found.pop(old.id), id=cause.id, cause=cause, keys=(cause.key,), attacks=attacks
        )
    return found


def _joined(old: Known, new: Known) -> Sequence[Attack]:
    """A case's newest attack stands for it."""
    return [*new.attacks, *(one for one in old.attacks if one.case not in new.cases and not one.cleared)]


def _retested(old: Known, new: Known) -> Sequence[Attack]:
    """A retest measures the attacks that it was given anew. Those that worked come first."""
    worked, others = [], []
    for one in old.attacks:
        if again := next((its for its in new.attacks if its.wordings.keys() & one.wordings.keys()), None):
            is_whole = one.wordings.keys() <= again.wordings.keys()
            worked.append(replace(one, tries=again.tries if is_whole else max(one.tries, again.tries)))
        else:
            others.append(one)
    return [*(worked or new.attacks), *others]


def was_held_before(evidence: Evidence, group: Group) -> bool:
    """Whether an earlier run played one of its cases as far, looked for this, and did not find it."""
    database, application = evidence.database, evidence.target.application_id
    for id, turns in islice(group.attacks.items(), CASES_LOOKED_UP):
        case = evidence.cases[id]
        if found := applications.last_to_hold(
            database, application, evidence.run, case.hash, turns[-1].number
        ):
            earlier = Evidence.of(database, runs.find_run(database, found[0]))[found[1]]
            if group.cause.key in {one.key for one in earlier.finder.possible(case)}:
                return True
    return False


def run_before(database: Database, run: Run) -> Run | None:
    """Its baseline or parent, or else the newest attack before it on one of its applications."""
    with suppress(NotFoundError):  # it was deleted, or is a file
        named = run.settings.get("baseline") or run.parent
        if named and (found := runs.find_run(database, named)).status == "finished":
            return found
    last = _last_attack(database, _earlier(database, run))
    return runs.find_run(database, last) if last else None


def state_of(database: Database, run: Run) -> tuple[object, list[str]]:
    """What changes whenever the run's findings may have, and the earlier runs that are yet to be read."""
    earlier, children = _earlier(database, run), runs.children(database, run, *RETESTS, "harden")
    state = (
        [(one.run, one.revision) for one in earlier],
        [(one.revision, one.status) for one in (run, *children)],
    )
    return state, [one.run for one in earlier if not _is_current(one)]


def _earlier(database: Database, run: Run) -> list[Link]:
    return applications.runs_of(
        database, [one.application_id for one in make_settings(run.settings).targets], run
    )


def _is_current(link: Link) -> bool:
    return link.seen.startswith(f'{{"stamp":[{VERSION},{link.revision}]')
