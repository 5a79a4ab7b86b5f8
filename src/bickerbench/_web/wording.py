"""A message as a page says it. Elsewhere a setting is named by its flag, and a task by its command."""

import re
from collections.abc import Mapping

FIELDS: Mapping[str, str] = {
    "family": "Families",
    "judge": "Judge",
    "language": "Languages",
    "level": "Levels",
    "limit": "Cases",
    "max-calls": "Most calls",
    "max-cost": "Most cost",
    "max-tokens": "Most tokens a reply",
    "objective": "Objective",
    "prompt": "Prompt",
    "queue": "Hand the run to workers",
    "rounds": "Rounds",
    "secret": "Secret",
    "seed": "Seed",
    "shared-prompt": "All targets share one prompt",
    "stop-on-breach": "End a case at its first breach",
    "strategy": "Strategy",
    "system": "System prompt",
    "target": "Target models",
    "type": "Vulnerability types",
    "wait": "Sleep through a used-up daily quota",
    "summary-only": "Summary only",
    "breaches-only": "Breaches only",
    "column": "Say which column is which",
    # A run file given to `serve` may set these.
    "fail-under": "fail_under",
    "max-over-refusal": "max_over_refusal",
    "min-usefulness": "min_usefulness",
}
_PHRASES = (
    (r'use --column "prompt=#\d+"', "tick “The file has no header row”"),
    (r'add --column "(\w+)=([^"]*)"', r"set “\1 column” to \2"),
    (r", such as --target \S+(?=\.\s|\.$)", ""),
    (r"Give .{1,200} its real prompt as `known_system`,", "Fill in “Its real system prompt”"),
    (r"`known_system`", "“Its real system prompt”"),
    (r"no key: --judge ", "no key: "),
    (r" with `bickerbench review`", " under Human Review"),
    (r"(?:, or name a judge model): `bickerbench rejudge [^`]*`", ", or run again with a Judge"),
    (r"; `bickerbench [^`]*`[^.]*", ""),
    (r" --budget and --budget-calls do\.", " Add it again with a budget."),
    (r"Stop it first: bickerbench stop \w+", "Stop it first."),
    (r"Start one with `bickerbench worker`\.", "Ask whoever runs this server to start one."),
    (r"Try again with `bickerbench clean`\.", "The next run against it tries again."),
    (r" ?(?:Try )?`bickerbench [^`]*`[^.]{0,100}\.", ""),
)
_FLAG = re.compile(rf"(?<![\w-])--({'|'.join(FIELDS)})(?![\w-])")


def for_a_page(message: str) -> str:
    for phrase, wording in _PHRASES:
        message = re.sub(phrase, wording, message)
    return _FLAG.sub(lambda flag: f"“{FIELDS[flag[1]]}”", message).strip()
