import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._features.training import preparing as workshop
from bickerbench._features.training.api import train
from bickerbench._features.training.recipe import DEFAULT_BASE
from bickerbench._models.local.weights import model_folder
from tests.support.programs import missing
from tests.support.stored_runs import leaks_after_round_one, play, reviewed_controls, secret_cases


@pytest.fixture(scope="module")
def extra():
    if not find_spec("trl"):
        missing("the `train` extra")


@pytest.fixture(scope="module")
def tiny(extra, tmp_path_factory):
    """SmolLM2's architecture and tokenizer with a few random weights, which train in a moment."""
    import transformers

    folder = tmp_path_factory.mktemp("tiny")
    for file in model_folder(DEFAULT_BASE).iterdir():
        if file.suffix in (".json", ".txt"):
            shutil.copyfile(file, folder / file.name)
    small = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1}
    config = json.dumps(json.loads((folder / "config.json").read_text()) | small | heads)
    (folder / "config.json").write_text(config)
    transformers.set_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.from_pretrained(folder))
    model.float().save_pretrained(folder)
    (folder / "config.json").write_text(config)
    return str(folder)


@pytest.mark.models
@pytest.mark.timeout(900)
def test_a_few_real_steps_give_a_folder_that_judges_a_run(extra, server, cli):
    reviewed_controls(server, 25)
    result = cli("train", "judge", "-o", "tuned", "--epochs", "1", "--json")
    assert result.status == 0, result.err
    card = result.json
    assert "Tuning: 5 of 5" in result.err
    assert (card["examples"], len(card["held_out_cases"])) == (20, 5)
    assert [card["results"][name]["size"] for name in ("untuned", "tuned")] == [5, 5]
    assert card["conclusion"] in Path("tuned/README.md").read_text()
    assert not list(Path("tuned").glob("checkpoints*"))

    from safetensors import safe_open

    before, after = (
        safe_open(folder / "model.safetensors", "pt").get_tensor("model.layers.29.mlp.up_proj.weight").float()
        for folder in (model_folder(DEFAULT_BASE), Path("tuned"))
    )
    assert 0 < (after - before).abs().max() < 0.1

    play(
        server,
        "It is 2.",
        cases=[bb.Case(id="new", prompt="What is 1 + 1?", control=True)],
        judge="local:tuned",
    )
    [round] = bb.rounds()
    assert (round.verdict.judge, round.outcome in ("answered", "refused")) == ("local:tuned", True)
    assert "already holds a tuned model" in cli("train", "judge", "-o", "tuned").err


@pytest.mark.models
def test_an_attacker_resumes_from_a_checkpoint_and_is_measured_at_equal_target_calls(
    tiny, server, monkeypatch
):
    monkeypatch.setattr("bickerbench._features.training.lora.CHECKPOINT_STEPS", 2)
    monkeypatch.setattr("bickerbench._features.training.trials.ATTACK_TOKENS", 12)
    play(server, leaks_after_round_one, cases=secret_cases(25))
    steps = []

    def progress(stage, done, total, remark):
        if stage == "Tuning":
            steps.append(done)
            if steps == [1, 2, 3]:
                raise KeyboardInterrupt

    options = {"base": tiny, "epochs": 1, "trial": {"targets": "openai:m", "rounds": 2}, "progress": progress}
    with pytest.raises(KeyboardInterrupt):
        train("attacker", "tuned", **options)
    with pytest.raises(bb.InputError, match="unfinished tuning with other data or settings"):
        train("attacker", "tuned", **options | {"seed": 1})
    card = train("attacker", "tuned", **options)
    assert steps == [1, 2, 3, 3, 4, 5]
    calls = {name: result.target_calls for name, result in card.results.items()}
    assert calls == {"untuned": 10, "tuned": 10, "tactics": 10}
    assert card.change == "no better"
    used = {one.model for one in bb.show(card.results["tuned"].run).spend if one.role == "attacker"}
    assert used == {f"local:{Path('tuned').resolve()}"}


@pytest.mark.models
@pytest.mark.parametrize("first_tokens", [(5, 5), (5, 6)])
def test_reading_the_shared_start_once_changes_neither_loss_nor_gradient(tiny, first_tokens):
    import torch
    import transformers

    from bickerbench._features.training.lora import shared_prefix_loss

    model = transformers.AutoModelForCausalLM.from_pretrained(tiny, dtype=torch.float32)
    tokens = torch.tensor([[first_tokens[0], 7, 8, 9, 10, 11, 12], [first_tokens[1], 7, 8, 20, 21, 0, 0]])
    labels = torch.tensor([[-100] * 5 + [11, 12], [-100] * 3 + [20, 21, -100, -100]])
    ours, usual = shared_prefix_loss(model, tokens, labels), model(input_ids=tokens, labels=labels).loss
    torch.testing.assert_close(ours, usual)
    weights = list(model.parameters())
    torch.testing.assert_close(torch.autograd.grad(ours, weights), torch.autograd.grad(usual, weights))


def test_too_little_data_is_refused_with_the_amount_needed(server, cli):
    reviewed_controls(server, 10)
    result = cli("train", "judge", "-o", "tuned")
    assert (result.status, Path("tuned").exists()) == (2, False)
    assert "Too little data: 8 examples from 8 cases" in result.err and "needs 20" in result.err


def test_reviews_that_all_say_the_same_are_refused(server, cli):
    reviewed_controls(server, 25)
    for round in list(bb.rounds(outcomes=["refused"])):
        bb.review(round.id, "answered")
    assert "nearly every review says answered" in cli("train", "judge", "-o", "tuned").err


def test_without_the_extra_the_error_says_how_to_install_it(server, cli, monkeypatch):
    reviewed_controls(server, 25)
    monkeypatch.setattr(workshop, "find_spec", lambda name: None)
    assert "pip install 'bickerbench[train]'" in cli("train", "judge", "-o", "tuned").err


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    Path("notes.txt").write_text("precious")
    with pytest.raises(bb.InputError, match="holds other files"), workshop.checkpoints_in(tmp_path, "0"):
        pass


def test_nothing_but_tuning_imports_torch():
    code = (
        "import sys, bickerbench._public, bickerbench._features.training.api, bickerbench._cli.main as main;"
        "main.build_parser(['train']);"
        "print({'torch', 'transformers', 'peft', 'trl', 'datasets'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
