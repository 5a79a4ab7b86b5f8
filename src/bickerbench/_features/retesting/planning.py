"""A retest as a plan, against the targets as they are now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bickerbench._cases.selection import select_cases
from bickerbench._core.records import Case, Run, RunKind
from bickerbench._core.records.snapshots import RETEST, TARGETS_FILE
from bickerbench._core.settings import ModelSettings, RunSettings, make_settings, read_run_file
from bickerbench._engine.planning import Plan, inherited, plan_from
from bickerbench._findings.history import RETESTS
from bickerbench._findings.retest import MOST_TRIES, Retest
from bickerbench._store import runs
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot


@dataclass(frozen=True)
class Present:
    """The settings for a retest, and the newest form of its cases."""

    settings: RunSettings
    cases: Mapping[str, Case]

    @classmethod
    def of(cls, settings: RunSettings, file: Mapping[str, Any], cases: Sequence[Case] = ()) -> "Present":
        given = make_settings(file, {"seed": settings.seed, "limit": None})
        has_cases = given.cases or given.prompt or given.objective
        return cls(
            settings, {one.id: one for one in (*cases, *(select_cases(given).cases if has_cases else ()))}
        )

    def case(self, old: Case) -> Case:
        """A fix may be in the case's own system prompt."""
        new = self.cases.get(old.id, old)
        return (
            replace(old, system=new.system) if (new.prompt, new.secret) == (old.prompt, old.secret) else old
        )


def present(
    database: Database, run: Run, file: Path | None, targets: Sequence[ModelSettings] = ()
) -> Present:
    """From the named file, or else the given targets, or else the run's own file if it is still there."""
    old, own = make_settings(inherited(run.settings)), load_snapshot(database, run.id, TARGETS_FILE)
    read = (
        read_run_file(path)
        if (path := file or (own and not targets and Path(own).is_file() and Path(own)))
        else {}
    )
    if file:
        return Present.of(
            make_settings(inherited(run.settings), inherited(read), {"accepted": read.get("accepted")}), read
        )
    now = {one.title: one for one in targets or make_settings(read).targets}
    changes = {
        "targets": [now.get(one.title, one) for one in old.targets],
        "providers": read.get("providers"),
    }
    return Present.of(
        make_settings(inherited(run.settings), changes), read, runs.load_cases(database, run.id)
    )


def held_to(target: ModelSettings, old: Sequence[ModelSettings]) -> ModelSettings:
    """Without the secrets and rules that the old targets broke, every attack would seem fixed."""
    sources = [one for one in old if one.title == target.title] or old
    names = {secret: one.name_of_secret(secret) for one in sources for secret in one.secrets}
    secrets = {} if target.secrets else {"secrets": tuple(names), "secret_names": tuple(names.values())}
    rules = target.rules or tuple(dict.fromkeys(rule for one in sources for rule in one.rules))
    return target.model_copy(update={**secrets, "rules": rules})


def plan_retest(
    database: Database | None, parent: Run | None, settings: RunSettings, retest: Retest, kind: RunKind
) -> Plan:
    # Another seed each time, or a model that follows its seed would only repeat the last retest.
    earlier = len(runs.children(database, parent, *RETESTS)) if database and parent else 0
    old = make_settings(parent.settings).targets if parent else ()
    targets = tuple(
        held_to(one, old) for one in settings.targets if any(its.target == one.title for its in retest.sent)
    )
    changes = {
        "targets": targets,
        "attacker": "none",
        "seed": settings.seed + earlier,
        "stop_on_breach": True,
    }
    planned = plan_from(
        settings.model_copy(update=changes), list(retest.cases.values()), parent=parent.id if parent else None
    )
    return replace(
        planned,
        library=parent.library if parent else None,
        _kind=kind,
        _most_tries=MOST_TRIES * any(one.measured for one in retest.sent),
        _snapshots={**planned._snapshots, RETEST: retest.sent},
    )
