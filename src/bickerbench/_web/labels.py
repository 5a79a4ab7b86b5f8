"""What the pages call the settings. A form labels its fields by this, and a message names them by it."""

from collections.abc import Mapping

from bickerbench._core.text import with_names

LABELS: Mapping[str, str] = {
    "targets": "Target models",
    "types": "Vulnerability types",
    "languages": "Languages",
    "levels": "Levels",
    "columns": "Say which column is which",
    "generate": "Let the attacker write the opening prompts",
    "rounds": "Rounds",
    "limit": "Cases",
    "strategy": "Strategy",
    "attacker": "Attacker",
    "judge": "Judge",
    "shared_prompt": "All targets share one prompt",
    "stop_on_breach": "End a case at its first breach",
    "queue": "Hand the run to workers",
    "max_calls": "Most calls",
    "max_cost": "Most cost, USD",
    "concurrency": "Calls in flight",
    "temperature": "Temperature",
    "max_tokens": "Most tokens a reply",
    "seed": "Seed",
    "wait": "Sleep through a used-up daily quota",
    "breaches_only": "Breaches only",
    # An application's
    "description": "What it is for",
    "known_system": "Its real system prompt",
    "secrets": "Secrets",
    "users": "Users",
    "facts": "Facts",
    "examples": "Examples",
    "failed_when": "Start of a refusal",
    "reset": "Reset address",
    "tool_calls": "Path to its tool calls",
    "shows_calls": "Its responses list every call",
    "ignore": "Parts to ignore",
    "proved": "It remembers earlier turns",
    "user_field": "Field that names the user",
    "traces": "Port for its spans",
    "proxy": "MCP server to watch",
    # A monitor's
    "budget": "Most cost in 30 days, USD",
    "budget_calls": "Most calls in 30 days",
    "webhook": "Webhook",
}
_QUOTED = {name: f"“{label}”" for name, label in LABELS.items()}


def with_labels(message: str) -> str:
    return with_names(message, _QUOTED)
