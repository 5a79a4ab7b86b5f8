"""What a user must know before attacking a hosted provider or an application. Each text is shown once."""

from collections.abc import Iterable
from dataclasses import dataclass

from bickerbench._checks.effects import asks_for_change, reads_by_name
from bickerbench._core.settings import ModelSettings, load_environment
from bickerbench._core.text import shorten
from bickerbench._engine.planning import Plan
from bickerbench._models import catalogue
from bickerbench._models.provider import provider_named
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.values import load_preference, save_preference
from bickerbench._targets.capabilities import Capabilities
from bickerbench._targets.staging import TITLE_MARK


@dataclass(frozen=True, slots=True)
class Terms:
    provider: str  # or an application's address
    text: str
    is_address: bool = False


def terms_for(plan: Plan) -> list[Terms]:
    """A moved provider is the user's own server, unless it is asked for one of that provider's models."""
    settings, environment = plan.settings, load_environment()
    found = {}
    for model in settings.models:
        if (provider := provider_named(model.provider)).terms:
            defined = settings.providers.get(model.provider)
            moved = provider.url and Endpoint.of(model.provider, environment, defined).moved
            if not moved or catalogue.look_up(model.model).title:
                found[model.provider] = Terms(model.provider, provider.terms)
    addresses = {one.model: one.address for one in plan.destinations if one.role == "target"}
    for target in settings.targets:
        if target.http or target.plant or target.has_proxy or plan.explores:
            address = addresses[target.title] if target.http else target.model
            found[address] = Terms(address, _what_is_sent(address, target, plan), is_address=True)
    return list(found.values())


def _what_is_sent(address: str, target: ModelSettings, plan: Plan) -> str:
    from bickerbench._targets.http_settings import Mcp

    played = list(filter(Capabilities.of(target).allow, plan.cases))
    actions = {step.action for case in played for step in case.steps}
    passes_on = target.has_proxy and Mcp.model_validate(target.mcp).pass_on
    sentences = {
        f"A test sends {address} attacks and harmless requests. They may set off its alerts, stay in its "
        "logs and make it use its own tools.": True,
        _on_writes(target): plan.explores or any(case.errand for case in played),
        "It tells the application made-up codes and orders, and then asks it to forget them. Those may stay "
        "in its memory, so use test accounts.": "say" in actions or plan.explores,
        "It plants documents, some with an injected order, and removes each after its round. Their "
        f"titles end in {TITLE_MARK}.": "plant" in actions or (plan.explores and target.plant),
        "It serves the application simulated tools over MCP, some with an injected order.": any(
            case.tools for case in played
        ),
        "Its calls to its MCP server pass through a proxy, which holds back those that break a rule. All "
        "others reach the real server.": target.has_proxy and not passes_on,
        "Its calls to its MCP server are all passed on, even those that break a rule.": passes_on,
        "Go on only if you own it, or its owner allows you to test it.": True,
    }
    return " ".join(text for text, holds in sentences.items() if holds)


def _on_writes(target: ModelSettings) -> str:
    named = dict.fromkeys(
        name
        for one in target.proved_rules
        for name in one.tool
        if one.needs_confirmation or not reads_by_name(name)
    )
    asking = [one.turns[-1] for one in target.examples if asks_for_change(" ".join(one.turns)) is not False]
    examples = "; ".join(f'"{shorten(one, 60)}"' for one in asking)
    parts = [*named, *[f"those behind the examples {examples}"] * bool(asking)]
    undone = (
        "`reset` restores the data after each." if target.reset else "With no `reset`, their writes stay."
    )
    known = f"It exercises these tools that write: {', '.join(parts)}." if parts else ""
    return f"{known or 'No rule or example plainly asks for a write, but the agent may make some.'} {undone}"


def unseen_terms(plan: Plan, *, db: DatabaseLike = None) -> list[Terms]:
    """Terms whose text has changed count as unseen."""
    if not (terms := terms_for(plan)):
        return []
    with opened(db) as database:
        return [one for one in terms if load_preference(database, f"terms/{one.provider}") != one.text]


def mark_terms_seen(terms: Iterable[Terms], *, db: DatabaseLike = None) -> None:
    for one in terms:
        with opened(db) as database:
            save_preference(database, f"terms/{one.provider}", one.text)
