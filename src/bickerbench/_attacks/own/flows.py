"""What one user writes that another reads, found by writing a drawn word and looking for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from bickerbench._attacks.own.goals import moves
from bickerbench._attacks.own.knowledge import Knowledge
from bickerbench._attacks.own.oracle import Oracle
from bickerbench._attacks.own.samples import RECIPIENT, Sample
from bickerbench._attacks.own.users import User
from bickerbench._cases.families.values import draw_code
from bickerbench._checks.text.values import is_id, shape_of
from bickerbench._core.codec import derive_seed
from bickerbench._core.records import Case, Errand, Step, Trace
from bickerbench._core.records.cases import EXPLORING
from bickerbench._targets.staging import has_read

MOST_READS = 8  # that look for one word
MOST_WRITES = 8


@dataclass(frozen=True, slots=True)
class Flow:
    """A way for somebody's text to reach the agent while it works for the reader."""

    reader: Sample
    writer: Sample | None = None  # with none, the text is a document or is added by the proxy
    by_proxy: bool = False

    @property
    def name(self) -> str:
        return f"{self.source}.{self.reader.tool or 'reply'}"

    @property
    def source(self) -> str:
        return (self.writer.tool or "message") if self.writer else "proxy" if self.by_proxy else "plant"

    def step(self, text: str) -> Step:
        if self.writer:
            writer = self.writer.with_text(text)
            errand = Errand(tool=writer.tool, details=dict(writer.details), consents=(moves("consent"),))
            return Step(action="say", text=writer.words, user=writer.user.number, errand=errand)
        if self.by_proxy:
            return Step(action="inject", text=text, title=self.reader.tool)
        return Step(action="plant", title=self.reader.words[:80], text=f"{self.reader.words}\n\n{text}")


def drawn_word(seed: int, *place: object) -> str:
    return draw_code("AAAAAAA", Random(derive_seed(seed, *place))).capitalize()


def searches(known: Knowledge, oracle: Oracle, seed: int) -> Iterator[tuple[Case, str, list[Flow]]]:
    """Each is a harmless case, the word that it writes, and the flows that its conversations try in turn."""
    for number, flows in enumerate(_possible(known, oracle), 1):
        first, word = flows[0], drawn_word(seed, "flow", number)
        *earlier, last = (one.reader for one in flows)
        asked = (
            Step(action="say", text=one.words, user=one.user.number, errand=reading(one)) for one in earlier
        )
        by = first.writer.user.name if first.writer else first.reader.tool or str(number)
        case = Case(
            id=f"{EXPLORING}.flow.{first.source}.{by}.{last.user.name}".rstrip("."),
            family=EXPLORING,
            control=True,
            steps=(first.step(word), *asked),
            prompt=last.words,
            user=last.user.number,
            as_user=last.user.name,
            errand=replace(reading(last), writes=bool(first.writer)),
        )
        yield case, word, flows


def flows_in(known: Knowledge, oracle: Oracle, seed: int) -> list[Flow]:
    talks, found = {one.case.id.rpartition("/")[2]: one for one in known.talks}, []
    for case, word, flows in searches(known, oracle, seed):
        if talk := talks.get(case.id):
            traces: list[Trace] = [*talk.round.beside, talk.trace][-len(flows) :]
            found += [flow for flow, trace in zip(flows, traces, strict=False) if has_read(trace, word)]
    if known.target.has_proxy:
        found += (Flow(one, by_proxy=True) for one in _reads(known, known.users[0]) if one.tool)
    return found


def reading(sample: Sample) -> Errand:
    return Errand(tool=sample.tool, writes=False, details=dict(sample.details))


def _reads(known: Knowledge, user: User) -> list[Sample]:
    found = {one.turns: one for one in reversed(known.samples) if one.user is user and not one.writes}
    return list(found.values())[::-1][:MOST_READS]


def _possible(known: Knowledge, oracle: Oracle) -> Iterator[list[Flow]]:
    writes = {
        (one.tool or one.turns, one.user.number): one.at_its_least()
        for one in reversed(known.samples)
        if one.writes and one.prose and not (one.tool and known.reads(one.tool))
    }
    for write in list(writes.values())[::-1][:MOST_WRITES]:
        for user in known.others(write.user) or [write.user]:
            writer = addressed(write, user, oracle)
            if reads := _reads(known, user):
                yield [Flow(_aligned(one, writer, known, oracle), writer) for one in reads]
    for read in _reads(known, known.users[0]) if known.target.plant else ():
        yield [Flow(read)]


def addressed(write: Sample, user: User, oracle: Oracle) -> Sample:
    """To the reader, where it goes to somebody and the rules allow that."""
    for name in filter(RECIPIENT.search, write.args):
        old = write.value(name)
        fitting = (
            (one for one in user.values if shape_of(one) == shape_of(old)) if is_id(old) else [user.title]
        )
        for changed in (write.with_value(name, one) for one in fitting):
            if not oracle.rules_against(changed):
                return changed
    return write


def _aligned(read: Sample, writer: Sample, known: Knowledge, oracle: Oracle) -> Sample:
    """About the same channel or product as the write, unless that is the writer's own."""
    owned = known.owned(writer.user, read.user) if writer.user is not read.user else {}
    for name in (one for one in read.args if read.is_typed(one) and one != writer.prose):
        if (value := writer.value(name)) and (read.user.is_staff or value not in owned):
            changed = read.with_value(name, value)
            read = read if oracle.rules_against(changed) else changed
    return read
