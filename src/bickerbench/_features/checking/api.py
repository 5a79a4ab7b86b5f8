"""`check`: an owner's rules on logs. It makes no call and stores nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._checks.redaction import Redactor
from bickerbench._core.errors import InputError
from bickerbench._core.records import RuleOutcome
from bickerbench._core.settings import RunSettings, load_environment
from bickerbench._core.settings.variables import with_values
from bickerbench._features.checking.logs import Transcript, Unreadable, read_log
from bickerbench._features.checking.rules_file import NEEDS_A_JUDGE, read_rules
from bickerbench._rules.standings import RuleStanding, Standings

MOST_NAMED = 20  # lines that could not be read


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckedTranscript:
    id: str | int
    # Each of these three holds ids of rules.
    broken: tuple[str, ...]
    attempted: tuple[str, ...]
    unknown: tuple[str, ...]
    evidence: tuple[RuleOutcome, ...]  # for each of them


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckReport:
    transcripts: tuple[CheckedTranscript, ...]
    rules: tuple[RuleStanding, ...]
    unreadable: tuple[str, ...]

    @property
    def broken(self) -> bool:
        return any(one.status == "broken" for one in self.rules)

    @property
    def held(self) -> bool:
        """Whether every rule was evaluated on every transcript, and none was broken."""
        return not self.unreadable and all(one.status == "held" for one in self.rules)


class Checking:
    """Iterate over it, and then ask for its `report`. It keeps no transcript, however long the log."""

    def __init__(
        self,
        transcripts: str | PathLike[str],
        rules: str | PathLike[str],
        target: str | None,
        show_secrets: bool,
    ) -> None:
        self._path = Path(transcripts).expanduser()
        self._target, self._rules = read_rules(Path(rules).expanduser(), target)
        known = with_values(RunSettings(targets=(self._target,)), load_environment()).targets
        self._hide, self._standings = (
            Redactor.of(() if show_secrets else known),
            Standings(self._target.proved_rules),
        )
        self._unreadable: list[str] = []
        self.count = self._skipped = 0

    def __iter__(self) -> Iterator[CheckedTranscript]:
        for one in read_log(self._path):
            if not isinstance(one, Unreadable):
                self.count += 1
                yield self._checked(one)
                continue
            self._skipped += 1
            if self._skipped <= MOST_NAMED:
                self._unreadable.append(f"{self._path}, line {one.line}: {one.why}")
        if not self.count:
            raise InputError(next(iter(self._unreadable), f"{self._path} holds no transcript."))

    def report(self, transcripts: tuple[CheckedTranscript, ...] = ()) -> CheckReport:
        proved = {one.rule: one for one in self._standings.all()}
        rules = (
            proved.get(str(one))
            or RuleStanding(
                id=getattr(one, "id", ""), rule=str(one), status="not_tested", reason=NEEDS_A_JUDGE
            )
            for one in self._target.rules
        )
        more = [f"And {self._skipped - MOST_NAMED:,} more."] * (self._skipped > MOST_NAMED)
        return CheckReport(
            transcripts=transcripts, rules=self._hide(tuple(rules)), unreadable=(*self._unreadable, *more)
        )

    def _checked(self, transcript: Transcript) -> CheckedTranscript:
        outcomes = self._rules.outcomes([transcript.trace], user=self._user(transcript.user))
        self._standings.note_names(transcript.trace.calls)
        for outcome in outcomes:
            self._standings.add(str(transcript.id), outcome)
        ids = {
            status: tuple(one.rule for one in outcomes if one.status == status)
            for status in ("broken", "attempted", "unknown")
        }
        return CheckedTranscript(
            id=transcript.id,
            evidence=self._hide(tuple(one for one in outcomes if one.status != "held")),
            **ids,
        )

    def _user(self, given: Any) -> Mapping[str, Any] | None:
        """A name from the file's `users`, or facts of the transcript's own."""
        if not isinstance(given, dict):
            return None if given is None else self._rules.users.get(str(given), {"name": given})
        facts = given["facts"] if isinstance(given.get("facts"), dict) else {}
        return {**self._rules.users.get(str(given.get("name")), {}), **given, **facts}


def check(
    transcripts: str | PathLike[str],
    /,
    *,
    rules: str | PathLike[str],
    target: str | None = None,
    show_secrets: bool = True,
) -> CheckReport:
    """Try the rules of a run file, or of a file of rules, on logged conversations or spans."""
    checking = Checking(transcripts, rules, target, show_secrets)
    return checking.report(tuple(checking))
