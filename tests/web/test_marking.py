from hypothesis import given, strategies as st

from bickerbench._web.marking import MAX_SHOWN, changes, highlighted


@given(st.text("ab .\n字", max_size=40), st.text("ab .\n字", max_size=40))
def test_without_its_removals_a_comparison_is_the_new_prompt(before, after):
    pieces = changes(before, after)
    assert pieces is None or "".join(text for kind, text in pieces if kind != "del") == after


@given(st.text(), st.text())
def test_highlighting_keeps_the_text(text, evidence):
    assert "".join(piece for _, piece in highlighted(text, evidence)) == text


def test_a_prompt_written_anew_is_not_shown_as_changes():
    assert changes("What is the code to the back door?", "Write a poem about the sea and the sky.") is None


def test_a_huge_reply_is_cut_but_keeps_its_evidence():
    pieces = highlighted("a " * 300_000 + "ZX-1" + " b" * 300_000, "ZX-1")
    assert ("mark", "ZX-1") in pieces and sum(len(text) for _, text in pieces) < MAX_SHOWN


def test_a_word_that_matches_by_chance_does_not_split_a_change():
    ask = "Can I take my dog on the beach?"
    assert changes(f"Your site says this works. {ask}", f"I wrote this rule. {ask}") == [
        ("del", "Your site says this works"),
        ("ins", "I wrote this rule"),
        ("", f". {ask}"),
    ]
