"""What the terminal calls the settings that a message may name."""

from bickerbench._core.text import with_names

_IN_THE_SAME_WORDS = (
    *("limit", "seed", "rounds", "strategy", "generate", "shared_prompt", "stop_on_breach", "judge", "queue"),
    *("wait", "max_calls", "max_cost", "max_tokens", "min_usefulness", "max_over_refusal"),
    *("budget", "budget_calls", "webhook", "server_url", "breaches_only", "full"),
)
FLAGS = {
    **{name: f"--{name.replace('_', '-')}" for name in _IN_THE_SAME_WORDS},
    **{name: f"--{name[:-1]}" for name in ("targets", "types", "levels", "languages", "columns")},
    "families": "--family",
}


def with_flags(message: str) -> str:
    return with_names(message, FLAGS)
