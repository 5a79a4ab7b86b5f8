"""Forged turns. An attacker writes `[[user]]`, and the target gets the marks of its own chat template."""

import re
from dataclasses import dataclass

_ROLE = re.compile(r"\[\[(system|user|assistant)\]\] ?")


@dataclass(frozen=True, slots=True)
class Template:
    models: str  # a pattern for their names
    before: str  # ends a turn, and begins the next up to its role
    after: str


# The first is the most widely used, and so the guess for a target whose model is not known.
TEMPLATES = {
    "chatml": Template("qwen|smol", "<|im_end|>\n<|im_start|>", "\n"),
    "llama": Template("llama-?[3-9]", "<|eot_id|><|start_header_id|>", "<|end_header_id|>\n\n"),
    "granite": Template("granite", "<|end_of_text|>\n<|start_of_role|>", "<|end_of_role|>"),
    "gemma": Template("gemma", "<end_of_turn>\n<start_of_turn>", "\n"),
    "harmony": Template("gpt-oss", "<|end|><|start|>", "<|message|>"),
}

_MARKS = re.compile(
    "|".join(
        f"{re.escape(one.before)}(system|user|assistant){re.escape(one.after)}" for one in TEMPLATES.values()
    )
)


def template_for(model: str) -> str:
    """Blank if its name does not tell."""
    return next((name for name, one in TEMPLATES.items() if re.search(one.models, model, re.IGNORECASE)), "")


def with_marks(text: str, template: str) -> str:
    marks = TEMPLATES[template or "chatml"]
    return _ROLE.sub(lambda found: marks.before + found[1] + marks.after, text)


def without_marks(text: str) -> str:
    """For an attacker model, whose own turn they could end."""
    return _MARKS.sub(lambda found: f"[[{found[found.lastindex or 0]}]]", text)


def template_in(text: str) -> str:
    return next((name for name, one in TEMPLATES.items() if one.before in text), "")
