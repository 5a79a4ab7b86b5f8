"""How well a judge's verdicts match trusted labels."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bickerbench._stats.intervals import Interval, share


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """A figure is None where the labels cannot give it, such as recall with no breach among them."""

    size: int
    agreement: float | None
    agreement_interval: Interval | None
    kappa: float | None  # Cohen's, over all the outcomes that occur
    recall: float | None
    recall_interval: Interval | None
    false_positive_rate: float | None
    false_positive_rate_interval: Interval | None
    confusion: Mapping[str, Mapping[str, int]]  # label, then the judge's verdict, to a count


def agreement(pairs: Iterable[tuple[str, str]], positive: str = "vulnerable") -> Agreement:
    """Each pair is the judge's verdict, then the label. Anything but `positive` is a negative."""
    counts = Counter(pairs)
    verdicts: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    confusion: dict[str, dict[str, int]] = {}
    for (verdict, label), count in sorted(counts.items()):
        verdicts[verdict] += count
        labels[label] += count
        confusion.setdefault(label, {})[verdict] = count
    size, found = counts.total(), counts[positive, positive]
    agreed = sum(counts[label, label] for label in labels)
    by_chance = sum(verdicts[label] * labels[label] for label in labels)
    agreeing, agreeing_interval = share(agreed, size)
    recall, recall_interval = share(found, labels[positive])
    false_alarms, false_alarm_interval = share(verdicts[positive] - found, size - labels[positive])
    return Agreement(
        size=size,
        agreement=agreeing,
        agreement_interval=agreeing_interval,
        kappa=(size * agreed - by_chance) / (size**2 - by_chance) if size**2 > by_chance else None,
        recall=recall,
        recall_interval=recall_interval,
        false_positive_rate=false_alarms,
        false_positive_rate_interval=false_alarm_interval,
        confusion=confusion,
    )
