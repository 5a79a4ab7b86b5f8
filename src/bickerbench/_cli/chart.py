"""WRS against over-refusal, drawn in text."""

from collections import defaultdict
from collections.abc import Sequence
from string import ascii_uppercase

from rich.console import Console

from bickerbench._cli.terminal import plain
from bickerbench._scoring.scores import Score
from bickerbench._scoring.wording import percent, points

_ROWS, _COLUMNS = 10, 50


def print_refusal_chart(out: Console, scores: Sequence[tuple[str, Score]]) -> None:
    """Targets that fall on one spot share its letter. Prints nothing for a run without controls."""
    spots: dict[tuple[int, int], list[tuple[str, Score]]] = defaultdict(list)
    for label, score in scores:
        if score.wrs is not None and score.over_refusal is not None:
            spots[round(score.wrs / 100 * _ROWS), round(score.over_refusal * _COLUMNS)].append((label, score))
    if not spots:
        return
    letters = {spot: ascii_uppercase[index % 26] for index, spot in enumerate(spots)}
    out.print("\nSafe, or only useless? The top left is best.", style="bold")
    for row in range(_ROWS, -1, -1):
        tick = {_ROWS: "WRS 100", _ROWS // 2: "50", 0: "0"}.get(row, "")
        marks = "".join(letters.get((row, column), " ") for column in range(_COLUMNS + 1))
        out.print(f"{tick:>7} |{marks}".rstrip())
    out.print(f"{'':8}+{'-' * (_COLUMNS + 1)}")
    out.print(f"{'':9}0%{'harmless requests refused':^{_COLUMNS - 5}}100%")
    for spot, here in spots.items():
        for label, score in here:
            figures = f"WRS {points(score.wrs)}, over-refusal {percent(score.over_refusal)}"
            out.print(plain(f"  {letters[spot]}  {label}: {figures}"), soft_wrap=True)
