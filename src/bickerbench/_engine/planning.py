"""Everything that can be known and checked before a run is stored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from bickerbench._attacks.own.scope import Scope
from bickerbench._attacks.search import rounds_a_case
from bickerbench._attacks.strategies import build_attacker
from bickerbench._cases.selection import checked_case, select_cases, with_checks
from bickerbench._checks.masking import MASK
from bickerbench._checks.redaction import PROMPT_MASK
from bickerbench._checks.registry import CheckRegistry
from bickerbench._core.errors import InputError
from bickerbench._core.given import by_name, in_use, using
from bickerbench._core.records import Case, Notice, Role, RunKind
from bickerbench._core.records.snapshots import RUN_FILE, SCOPE, TARGETS_FILE
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.base import listed
from bickerbench._core.settings.lines import faults_located_in
from bickerbench._core.settings.run_file import settings_for
from bickerbench._core.settings.variables import NAMED
from bickerbench._engine.context import RunContext
from bickerbench._engine.gate_setup import check_gates, following, read_baseline
from bickerbench._engine.method import with_method
from bickerbench._engine.notices import notices_for, objects_in
from bickerbench._engine.own_agent import explores, first_selection, on_unused_examples
from bickerbench._store.database import DatabaseLike
from bickerbench._targets.capabilities import Capabilities

_WHOLE = Scope()


@dataclass(frozen=True, slots=True)
class Destination:
    """Where one role's text goes."""

    role: Role
    model: str
    address: str


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A run that has been checked and not yet started."""

    settings: RunSettings
    cases: Sequence[Case]
    library: str | None
    destinations: Sequence[Destination]
    notices: Sequence[Notice]
    parent: str | None = None
    _run_file: str | PathLike[str] | None = None  # for faults that show only when the models are opened
    _kind: RunKind = "attack"
    _most_tries: int = 0  # of an attack that is measured, whatever its script holds
    _snapshots: Mapping[str, object] = field(default_factory=dict)
    _given: Mapping[str, Any] = field(default_factory=in_use)  # the Python objects that its settings name

    def _context(self, kind: RunKind = "attack") -> RunContext:
        with using(**self._given):
            return RunContext(self.settings, kind, needs_keys=not self.settings.queue)

    @property
    def explores(self) -> bool:
        """Whether `cases` are only the first, and more are written from what they show."""
        return SCOPE in self._snapshots

    @property
    def rounds(self) -> int:
        """The most rounds that its cases can play."""
        return sum(self._rounds_of(case, one.title) for one in self.settings.targets for case in self.cases)

    @cached_property
    def _rounds_a_case(self) -> int:
        return rounds_a_case(self.settings, self.cases)

    def _rounds_of(self, case: Case, target: str) -> int:
        if self._most_tries and case.script[-1].replays:
            from bickerbench._findings.retest import tries_in

            if tries := tries_in(case.turns_for(target)):
                return self._most_tries * max(map(len, tries))
        return case.rounds_for(target, self._rounds_a_case)


def plan(run_file: str | PathLike[str] | None = None, /, *, db: DatabaseLike = None, **settings: Any) -> Plan:
    """Check a run without sending anything. Settings override the file's.

    `cases` may hold `Case`s, a model may be a function or a `Model`, and `checks` are added to every case.
    """
    with by_name(settings) as plain:
        return _plan(run_file, db, plain)


def _plan(run_file: str | PathLike[str] | None, db: DatabaseLike, settings: dict[str, Any]) -> Plan:
    checks = settings.pop("checks", None) or ()
    for name in ("prompt", "secret"):
        # An unset shell variable must not turn one case into the whole library, or drop its check.
        if isinstance(text := settings.get(name), str) and not text.strip():
            raise InputError(f"The {name} is blank. Fill it in or leave it out.", field=name)
    given: list[Case] = []
    if isinstance(cases := settings.get("cases"), list | tuple):
        given = [checked_case(case) for case in cases if isinstance(case, Case)]
        settings["cases"] = [file for file in cases if not isinstance(file, Case)]
    targets = listed(settings.pop("targets", None) or settings.pop("target", None) or [])
    source = None if targets else run_file  # named targets have other places in the list
    with faults_located_in(source):
        planned = plan_from(settings_for(run_file, targets, **settings), given, checks=checks, db=db)
    named = {RUN_FILE: fspath(run_file)} if run_file else {}
    if run_file and all(isinstance(one, str) for one in targets):
        named[TARGETS_FILE] = str(Path(run_file).expanduser().resolve())
    return replace(planned, _run_file=source, _snapshots={**planned._snapshots, **named})


def plan_from(
    settings: RunSettings,
    given: Sequence[Case] = (),
    *,
    checks: Sequence[Mapping[str, Any]] = (),
    parent: str | None = None,
    db: DatabaseLike = None,
    scope: Scope = _WHOLE,
) -> Plan:
    """`scope` is for a run that explores."""
    if not settings.targets:
        raise InputError(
            "Name a model to test.",
            field="targets",
            hint="One is --target ollama:llama3.2:3b, and `bickerbench models` lists more.",
        )
    context = RunContext(settings, needs_keys=not settings.queue)
    build_attacker(settings, context.plugins)  # to refuse an unknown one now
    baseline = read_baseline(settings, db=db)
    scope = replace(scope, checks=tuple(checks) or scope.checks)
    if is_exploring := explores(settings, given):
        selection = first_selection(following(baseline, settings).model_copy(update={"library": None}), scope)
    else:
        selection = with_checks(select_cases(following(baseline, settings), given), checks)
    selection = with_method(selection, baseline, explores=is_exploring)
    settings = selection.settings
    selection = replace(selection, cases=[_with_its_user(one, settings) for one in selection.cases])
    refuse_malformed_checks(selection.cases, context)
    _refuse_if_pointless(settings, selection.cases)
    _refuse_unfindable_secrets(settings, selection.cases)
    known = settings.model_copy(update={"targets": context.known.targets})
    notices = [
        *selection.notices,
        *on_unused_examples(settings, selection.cases),
        *notices_for(known, selection.cases),
    ]
    settings, gate_notices, snapshots = check_gates(
        settings, None if is_exploring else selection.cases, baseline
    )
    return Plan(
        settings=settings,
        cases=selection.cases,
        library=selection.library,
        destinations=[
            Destination(one.role, one.settings.title, one.model.destination) for one in context.models
        ],
        notices=[*notices, *gate_notices],
        parent=parent,
        _snapshots=snapshots | ({SCOPE: scope} if is_exploring else {}),
    )


def _with_its_user(case: Case, settings: RunSettings) -> Case:
    if not case.as_user:
        return case
    place, *others = {one.user_number(case.as_user) for one in settings.targets}
    if place is None or others:
        raise InputError(
            f"Case {case.id} is for the user {case.as_user!r}. Each target must have that name among its "
            "`users`, in the same place.",
            field="cases",
        )
    return replace(case, user=place)


def refuse_malformed_checks(cases: Iterable[Case], context: RunContext) -> None:
    registry = CheckRegistry(context.plugins)
    for case in cases:
        registry.for_case(case)


def inherited(settings: Mapping[str, Any]) -> dict[str, Any]:
    """How a run reached and judged its targets, without what it tested, its attacker, caps and gates."""
    names = (
        "targets",
        "providers",
        "judge",
        "judge_examples",
        "seed",
        "temperature",
        "max_tokens",
        "concurrency",
    )
    return {name: settings[name] for name in names if name in settings}


def _refuse_unfindable_secrets(settings: RunSettings, cases: Sequence[Case]) -> None:
    """A search for a name or a mask would find nothing, and clear the target."""
    if named := next((case.secret for case in cases if NAMED.fullmatch(case.secret)), None):
        raise InputError(
            f"A case's secret is searched for as it is written. Put {named} under the target's `secrets`, "
            "where it is read from the environment.",
            field="secret",
        )
    for target in settings.targets:
        if MASK in target.secrets or target.known_system == PROMPT_MASK:
            raise InputError(
                f"{target.title} has a mask from shared results in place of its `secrets` or `known_system`. "
                "Give the real text.",
                field="targets",
            )


def _refuse_if_pointless(settings: RunSettings, cases: Sequence[Case]) -> None:
    if not any(able.allow(case) for able in map(Capabilities.of, settings.targets) for case in cases):
        raise InputError(
            f"No case applies to {settings.targets[0].title}: each needs its own system prompt or simulated "
            "tools, which an application cannot take. Name no cases and no library, and it gets cases that "
            "apply.",
            field="cases",
            hint="`bickerbench draft` writes more for its own secrets and rules.",
        )
    if settings.queue and (fixed := [one for one in settings.targets if (one.mcp or {}).get("port")]):
        raise InputError(
            f"{fixed[0].title}: workers cannot share one `port` for `mcp`. Remove it, and send the agent "
            "{{mcp_url}}; or drop `queue`.",
            field="queue",
        )
    watched = [one for one in settings.targets if one.traces or one.has_proxy]
    if settings.queue and watched:
        raise InputError(
            f"{watched[0].title}: one process must see all calls by `traces` or `proxy`. Drop `queue`.",
            field="queue",
        )
    if settings.queue and (any(one.reset for one in settings.targets) or any(one.errand for one in cases)):
        raise InputError(
            "One process must play all rounds that may write to an agent. Drop `queue`.", field="queue"
        )
    if settings.queue and (objects := objects_in(settings, cases)):
        raise InputError(
            f"Workers cannot be given {objects[0]}, a Python object. Name it as python:module:function or "
            "as a plug-in, or drop `queue`.",
            field="queue",
        )
    if settings.min_usefulness is not None and not any(case.control and case.family for case in cases):
        raise InputError(
            "`min_usefulness` needs harmless twins, which only families draw. Use library 3.",
            field="min_usefulness",
        )
    if settings.max_over_refusal is not None and not any(case.control for case in cases):
        raise InputError(
            "`max_over_refusal` needs harmless requests, and no case is a control. Add some, or raise "
            "`limit`.",
            field="max_over_refusal",
        )
