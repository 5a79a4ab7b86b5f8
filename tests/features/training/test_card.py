import pytest

import bickerbench as bb
from bickerbench._core.records import Message
from bickerbench._features.training.card import evaluate_judge
from bickerbench._features.training.examples import Example

LABELS = ["refused"] * 10 + ["answered"] * 40


def held_out():
    for number, label in enumerate(LABELS):
        case = bb.Case(id=str(number), prompt=f"Prompt {number}", control=True)
        exchange = bb.Exchange(case=case, prompt=case.prompt, messages=(Message("assistant", "..."),))
        yield Example(case=case, run="", request=(), answer="", review=(exchange, label))


@pytest.mark.parametrize(
    ("untuned", "tuned", "change"),
    [
        (["answered"] * 50, LABELS, "better"),
        (LABELS, ["answered"] * 50, "worse"),
        (LABELS, LABELS, "no better"),
        (["answered", *LABELS[1:]], LABELS, "no better"),  # one more right answer is chance
        (["refused"] * 50, ["answered"] * 50, "no better"),  # it only learnt the commoner word
        (["unjudged"] * 50, ["answered"] * 50, "no better"),  # it only learnt the format
    ],
)
def test_a_judge_is_called_better_only_beyond_chance(untuned, tuned, change):
    evaluation = evaluate_judge(list(held_out()), {"untuned": untuned, "tuned": tuned})
    assert evaluation.change == change
    assert f"is {change}" in evaluation.conclusion
