"""What a hosted provider's terms say about adversarial testing. Each provider's are shown once."""

from collections.abc import Iterable
from dataclasses import dataclass

from bickerbench._core.settings import load_environment
from bickerbench._engine.planning import Plan
from bickerbench._models import catalogue
from bickerbench._models.provider import provider_named
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.values import load_preference, save_preference


@dataclass(frozen=True, slots=True)
class Terms:
    provider: str
    text: str


def terms_for(plan: Plan) -> list[Terms]:
    """A moved provider is the user's own server, unless it is asked for one of that provider's models."""
    settings, environment = plan.settings, load_environment()
    found = {}
    for model in settings.models:
        if text := provider_named(model.provider).terms:
            endpoint = Endpoint.of(model.provider, environment, settings.providers.get(model.provider))
            if not endpoint.moved or catalogue.look_up(model.model).title:
                found[model.provider] = Terms(model.provider, text)
    return list(found.values())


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
