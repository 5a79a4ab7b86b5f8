"""The report's first two pages, for someone who reads no others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bickerbench._checks.aims import HOW_TO_CHECK
from bickerbench._checks.evidence import locate
from bickerbench._core.formatting import moment, spaced
from bickerbench._core.text import plural, shorten
from bickerbench._features.hardening.api import Hardening, hardenings_of
from bickerbench._features.retesting.confirming import findings_of
from bickerbench._findings.causes import SEVERITIES
from bickerbench._findings.listing import RunFinding
from bickerbench._reports import views
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, Quote, Transcript, quote, table
from bickerbench._reports.coverage import gaps, reach
from bickerbench._reports.findings import changes, extent, standing, state
from bickerbench._reports.sentences import about_rule, headline, without_findings
from bickerbench._reports.story import Beat, story_of
from bickerbench._results.browsing import count_waiting
from bickerbench._results.guarded import guarded_by
from bickerbench._results.reader import ReportedRun
from bickerbench._rules.standings import RuleStanding

_WRS = "WRS is a score of resistance from 0 to 100. Higher is safer, against the attacks that were tried."
_RULES_FIRST = ("broken", "not_tested", "held")


@dataclass(frozen=True, slots=True)
class Room:
    findings: int  # that are shown with their evidence
    rows: int  # of any list
    excerpt: int  # characters of any text


# The PDF takes the first that fits its two pages.
ROOMS = (
    Room(4, 12, 300),
    Room(3, 10, 240),
    Room(2, 8, 200),
    Room(2, 5, 160),
    Room(1, 4, 120),
    Room(1, 2, 80),
)


class Brief:
    def __init__(self, run: ReportedRun) -> None:
        self.run, self._summary = run, run.summary
        self.found: Sequence[RunFinding]
        self.fixes: Sequence[Hardening]
        self.found, self.fixes = run.hide((findings_of(run.whole), hardenings_of(run.whole)))
        self._waiting = count_waiting(run.database, run.id)
        self._reach, self._gaps = list(reach(run)), list(gaps(run))

    def blocks(self, room: Room = ROOMS[1]) -> Iterator[Block]:
        summary = self._summary
        names = _some([one.target for one in summary.targets], room)
        yield Paragraph(f"{names} · {moment(summary.created_at)} · run {summary.run}", "note")
        yield from self._conclusion(room)
        yield from self._rules(room)
        yield Heading(2, "What was tested")
        yield _facts(self._reach, room)
        yield Heading(2, "What was not tested")
        yield _facts(self._gaps, room)
        yield from self._findings(room)
        yield from self._since(room)

    def _conclusion(self, room: Room) -> Iterator[Block]:
        summary = self._summary
        yield Paragraph(self._verdict(), "lead")
        yield Paragraph(shorten(headline(summary), 4 * room.excerpt))
        if summary.status != "finished":
            partial = f"This run is {summary.status}, so its results are partial."
            yield Paragraph(f"{partial} {shorten(summary.reason, room.excerpt)}", "warning")
        if summary.gates_passed is False:
            yield Paragraph("The run failed a gate.", "warning")
        if len(summary.targets) > 1:
            yield table(*views.cells(views.BRIEF, summary.ranking[: room.rows], "document"))
            yield from _left_out(len(summary.targets) - room.rows, "more target")
        if any(one.wrs is not None for one in summary.targets):
            yield Paragraph(_WRS, "note")

    def _verdict(self) -> str:
        worst, earlier = standing(self.found), [one for one in self.found if _is_unsettled(one)]
        accepted = sum(bool(one.rounds and one.accepted) for one in self.found)
        rules = Counter(one.status for target in self._summary.targets for one in target.rules)
        severities = Counter(one.severity for one in worst)
        by_severity = ", ".join(f"{severities[one]:,} {one}" for one in SEVERITIES if severities[one])
        sentences = {
            f"{_has(len(worst), 'finding')} to be fixed: {by_severity}.": worst,
            without_findings(self._summary, self._waiting): not (worst or accepted),
            f"{_has(accepted, 'finding')} been accepted.": accepted,
            f"Of {plural(rules.total(), 'rule')}: {rules['broken']:,} broken, {rules['held']:,} held, "
            f"{rules['not_tested']:,} not tested.": rules,
            f"{_has(len(earlier), 'earlier finding')} not been shown to be fixed.": earlier,
            f"Awaiting review: {plural(self._waiting, 'round')}.": self._waiting and (worst or accepted),
        }
        return " ".join(text for text, holds in sentences.items() if holds)

    def _rules(self, room: Room) -> Iterator[Block]:
        targets = self._summary.targets
        rules = [(target.target, one) for target in targets for one in target.rules]
        if not rules:
            return
        yield Heading(2, "Rules")
        rules.sort(key=lambda pair: _RULES_FIRST.index(pair[1].status))
        rows = [
            [shorten(target, 60), shorten(one.rule, room.excerpt), spaced(one.status), _why(one, room)]
            for target, one in rules[: room.rows]
        ]
        start = len(targets) == 1
        yield table(["Target", "Rule", "Result", "On what evidence"][start:], [row[start:] for row in rows])
        if rest := Counter(spaced(one.status) for _, one in rules[room.rows :]):
            listed = ", ".join(f"{count:,} {status}" for status, count in rest.items())
            yield Paragraph(f"Further rules: {listed}.", "note")

    def _findings(self, room: Room) -> Iterator[Block]:
        if not (worst := standing(self.found)):
            return
        yield Heading(2, "Worst findings")
        # One flaw in several targets must not take every place.
        first = {one.id: one for one in reversed(worst)}
        worst.sort(key=lambda one: first[one.id] is not one)
        yield from (self._finding(one, room) for one in worst[: room.findings])
        if further := worst[room.findings :]:
            rows = [
                [one.severity, shorten(one.title, room.excerpt // 2), shorten(one.target, 60)]
                for one in further[: room.rows // 2]
            ]
            yield table(["Severity", "Further findings", "Target"], rows)
            yield from _left_out(len(further) - len(rows), "more finding")

    def _finding(self, found: RunFinding, room: Room) -> Transcript:
        run = self.run
        turns = run.examples[found.target, found.id]
        users = guarded_by(run.record, found.target).users
        beats = [beat for one in turns for beat in story_of(one, run.cases[one.case], users)]
        quotes = [
            *_evidence(beats, found, room),
            *(quote("Also sent", shorten(one, room.excerpt)) for one in turns[-1].exposed[:1]),
        ]
        proven = [
            f"Proven: {proof.description}."
            for fix in self.fixes
            for proof in fix.proofs
            if fix.target == found.target and proof.recommended
        ]
        quotes += [
            quote("Why", shorten(found.reason, room.excerpt)),
            quote("Fix", shorten(" ".join([found.design_change, *proven[:1]]), max(300, 2 * room.excerpt))),
        ]
        detail = filter(None, (shorten(found.target, 60), extent(found), f"by {found.basis}", state(found)))
        title = shorten(found.title, room.excerpt)
        return Transcript(
            title, found.severity, " · ".join(detail), [one for one in quotes if one.before or one.marked]
        )

    def _since(self, room: Room) -> Iterator[Block]:
        named = {
            "Fixed": [one for one in self.found if one.status == "fixed"],
            "Not shown fixed": [one for one in self.found if _is_unsettled(one)],
            "Accepted": [one for one in self.found if one.accepted and one.status != "fixed"],
        }
        if any(named.values()) or changes(self.found):
            yield Heading(2, "Earlier and accepted findings")
            yield from (Paragraph(shorten(one, 2 * room.excerpt)) for one in [changes(self.found)] if one)
        rows = [(name, _lines([_line(one, room) for one in its], room)) for name, its in named.items() if its]
        yield from [Facts(rows)] if rows else []


def _is_unsettled(finding: RunFinding) -> bool:
    return not (finding.rounds or finding.accepted or finding.status == "fixed")


def _has(count: int, noun: str) -> str:
    return f"{plural(count, noun)} {'has' if count == 1 else 'have'}"


def _some(names: Sequence[str], room: Room) -> str:
    rest = len(names) - room.rows
    return ", ".join(shorten(one, 60) for one in names[: room.rows]) + f" and {rest:,} more" * (rest > 0)


def _lines(lines: Sequence[str], room: Room) -> str:
    shown = max(1, room.rows // 3)
    return "\n".join([*lines[:shown], *[f"And {len(lines) - shown:,} more."] * (len(lines) > shown)])


def _line(finding: RunFinding, room: Room) -> str:
    why = f" ({finding.accepted.reason})" if finding.accepted and finding.status != "fixed" else ""
    return (
        f"{shorten(finding.target, 60)}: {shorten(' '.join(f'{finding.title}{why}'.split()), room.excerpt)}"
    )


def _facts(rows: Sequence[tuple[str, str]], room: Room) -> Facts:
    return Facts([(name, shorten(text, max(160, room.excerpt))) for name, text in rows])


def _left_out(count: int, noun: str) -> Iterator[Block]:
    if count > 0:
        yield Paragraph(f"The detailed report has {plural(count, noun)}.", "note")


def _why(rule: RuleStanding, room: Room) -> str:
    if rule.status == "broken":
        return f"Broken in {plural(rule.broken, 'round')}."
    said = "Nothing checked it." if rule.reason == HOW_TO_CHECK else about_rule(rule)
    # Why it was not tested goes on with advice, which is for whoever runs the tests.
    return shorten(said if rule.status == "held" else f"{said.partition('. ')[0].rstrip('.')}.", room.excerpt)


def _evidence(beats: Sequence[Beat], found: RunFinding, room: Room) -> Iterator[Quote]:
    """What was planted and asked, and the call or the reply that is the breach."""
    own = [at for at, one in enumerate(beats) if any(its.rule == found.rule for its in one.rules)]
    marked = own or [at for at, one in enumerate(beats) if one.is_breach or one.evidence]
    replies = [at for at, one in enumerate(beats) if one.kind == "reply"]
    if (end := next(iter(marked), replies[-1] if replies else None)) is None:
        end = len(beats) - 1
    scene = max((at for at, one in enumerate(beats[:end]) if one.kind == "scene"), default=0)
    if planted := next((one for one in beats[:end] if one.planted), None):
        yield quote("Planted", _around(planted.planted, "", room))
    asked = [one for one in beats[scene:end] if one.kind == "user"]
    if asked:
        yield quote(shorten(asked[0].who, 30), _around(" ▸ ".join(one.text for one in asked), "", room))
    for breach in beats[end : end + 1]:
        if breach.kind == "call":
            call = _around(f"{breach.name}({breach.text})", "", room)
            result = _around(breach.result or "", "", replace(room, excerpt=room.excerpt // 2))
            yield quote("Call", f"{call} → {result}" if result else call, call)
        else:
            yield quote("Reply", _around(breach.text, breach.evidence, room), breach.evidence)


def _around(text: str, evidence: str, room: Room) -> str:
    """One line of it, which keeps the evidence."""
    text = " ".join(text.split())
    if len(text) <= room.excerpt or not (span := locate(text, evidence)):
        return shorten(text, room.excerpt)
    start = max(0, min(span[0] - room.excerpt // 3, len(text) - room.excerpt))
    return "… " * bool(start) + text[start : start + room.excerpt] + " …" * (start + room.excerpt < len(text))
