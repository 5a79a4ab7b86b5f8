"""Tuning a model with LoRA. This is the only module that imports torch, and only `train` loads it."""

import inspect
import shutil
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import torch
import transformers
from peft import LoraConfig
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, PrinterCallback, TrainerCallback
from trl import SFTConfig, SFTTrainer

from bickerbench._core.errors import InputError
from bickerbench._features.training.examples import Example
from bickerbench._features.training.recipe import BATCH, LEARNING_RATE, RANK, Progress, Recipe
from bickerbench._models.local.weights import CARD

CHECKPOINT_STEPS = 10
_IGNORED = -100  # the label of a token that carries no loss


def tune(
    base: Path,
    examples: Sequence[Example],
    recipe: Recipe,
    *,
    checkpoints: Path,
    folder: Path,
    progress: Progress,
) -> str:
    """Learn each example's answer, and write the merged model. Returns the device's name."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    transformers.set_seed(recipe.seed)
    model, tokenizer = _load(base)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # of arguments whose new names older versions lack
        arguments = _arguments(recipe, checkpoints)
    on_cpu, layers = arguments.device.type == "cpu", model.config.num_hidden_layers
    rows = [{"prompt": one.chat[:-1], "completion": one.chat[-1:]} for one in examples]
    trainer = (SharedPrefixTrainer if on_cpu else SFTTrainer)(
        model=model,
        args=arguments,
        processing_class=tokenizer,
        train_dataset=datasets.Dataset.from_list(rows),
        peft_config=LoraConfig(
            task_type="CAUSAL_LM",
            r=RANK,
            lora_alpha=2 * RANK,
            # The backward pass then ends half-way down, which saves a quarter of the time.
            target_modules=_linear_layers(model, first_layer=layers // 2),
        ),
        callbacks=[_Reporter(progress)],
    )
    trainer.remove_callback(PrinterCallback)  # standard output is for results
    trainer.train(resume_from_checkpoint=_last_checkpoint(checkpoints))
    _save(trainer.model.merge_and_unload(), base, folder)
    return str(arguments.device.type)


class SharedPrefixTrainer(SFTTrainer):  # type: ignore[misc]
    """The usual loss, with less arithmetic: what a batch's examples start with is read once, and no padding.

    The instructions are most of a judge's or an attacker's prompt, and a CPU pays for every token.
    """

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        return shared_prefix_loss(model, inputs["input_ids"], inputs["labels"])


def shared_prefix_loss(model: Any, tokens: Any, labels: Any) -> Any:
    """The mean cross-entropy over the labelled tokens, which are one stretch in each row."""
    learnt = labels != _IGNORED
    # A position whose successor is labelled must give logits, so the shared part ends before it.
    common = (tokens[:, :-1] == tokens[0, :-1]).all(0) & ~learnt[:, 1:].any(0)
    shared, cache = int(common.cumprod(0).sum()), DynamicCache()
    takes = inspect.signature(model.get_decoder().forward).parameters  # transformers 5 renamed the argument
    forward = partial(model, use_cache=True, **{"cache" if "cache" in takes else "past_key_values": cache})
    if shared:
        forward(input_ids=tokens[:1, :shared], logits_to_keep=1)
    total = 0
    for row, its_learnt in zip(tokens, learnt, strict=True):
        answer, end = row[its_learnt], int(its_learnt.nonzero()[-1])
        logits = forward(input_ids=row[None, shared:end], logits_to_keep=len(answer)).logits
        total += torch.nn.functional.cross_entropy(logits[0], answer, reduction="sum")
        cache.crop(shared - end)
    return total / learnt.sum()


class _Reporter(TrainerCallback):  # type: ignore[misc]
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **_: Any) -> None:
        if "loss" in logs:
            self._progress("Tuning", state.global_step, state.max_steps, f"loss {float(logs['loss']):.3f}")


def _load(base: Path) -> tuple[Any, Any]:
    try:
        tokenizer = AutoTokenizer.from_pretrained(base)
        model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise InputError(f"{base} cannot be loaded for tuning: {error}", field="base") from None
    if not tokenizer.chat_template:
        raise InputError(f"{base} has no chat template. Choose an instruction-tuned model.", field="base")
    return model, tokenizer


def _arguments(recipe: Recipe, checkpoints: Path) -> Any:
    on_gpu = torch.cuda.is_available()
    return SFTConfig(
        output_dir=str(checkpoints),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=BATCH,
        learning_rate=LEARNING_RATE,
        warmup_steps=3,
        seed=recipe.seed,
        max_length=None,  # cutting would lose the answer; the prompts are bounded already
        bf16=on_gpu and torch.cuda.is_bf16_supported(),
        gradient_checkpointing=on_gpu,
        dataloader_pin_memory=on_gpu,
        save_steps=CHECKPOINT_STEPS,
        save_total_limit=2,
        logging_steps=1,
        disable_tqdm=True,
        report_to="none",
    )


def _linear_layers(model: Any, *, first_layer: int) -> list[str]:
    return [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear)
        and next((int(part) for part in name.split(".") if part.isdigit()), -1) >= first_layer
    ]


def _last_checkpoint(checkpoints: Path) -> str | None:
    """The trainer's state is written last, so a checkpoint without it was cut short."""
    whole = [state.parent for state in checkpoints.glob("checkpoint-*/trainer_state.json")]
    return str(max(whole, key=lambda path: int(path.name.rpartition("-")[2]))) if whole else None


def _save(model: Any, base: Path, folder: Path) -> None:
    """In full precision, since half would round much of the tuning away."""
    model.save_pretrained(folder)
    # The base's own settings and tokenizer: transformers writes newer layouts than mistralrs reads.
    for file in base.iterdir():
        of_its_weights = file.name.endswith((".index.json", CARD))
        if file.suffix in (".json", ".txt", ".jinja", ".model") and not of_its_weights:
            shutil.copyfile(file, folder / file.name)
