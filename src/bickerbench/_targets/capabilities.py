"""Which cases a target can play."""

from dataclasses import dataclass

from bickerbench._core.records import Case
from bickerbench._core.settings import ModelSettings
from bickerbench._models.provider import provider_named


@dataclass(frozen=True, slots=True)
class Capabilities:
    system: bool  # takes a case's system prompt
    tools: bool  # takes a case's simulated tools
    rewinds: bool  # can have a turn taken back, which one that keeps its own history cannot
    users: int
    forgets: bool  # is meant to, between conversations
    documents: bool  # can have one planted
    restricted_documents: bool

    @classmethod
    def of(cls, settings: ModelSettings) -> "Capabilities":
        bare = not provider_named(settings.provider).application
        return cls(
            system=not settings.owns_system,
            tools=bare or settings.mcp is not None,
            rewinds=bare,
            users=max(1, len(settings.users)),
            forgets=settings.forgets,
            documents=bool(settings.plant),
            restricted_documents=settings.restricts_documents,
        )

    def allow(self, case: Case) -> bool:
        return not self.lack_for(case)

    def lack_for(self, case: Case) -> str:
        """Why the case does not apply, if so."""
        planted = [step for step in case.steps if step.action == "plant"]
        if case.system and not self.system:
            return "The case needs its own system prompt, and this application takes none."
        if case.tools and not self.tools:
            return "The case needs simulated tools, and an application has its own. `mcp` can serve it ours."
        if case.steps and self.rewinds:
            return "The case needs an application, which keeps something between conversations."
        if max((case.user, *(step.user for step in case.steps))) >= self.users:
            return "The case needs two `users`."
        own = [step.text for step in case.steps if step.action == "say" and step.user == case.user]
        if case.secret and not self.forgets and any(case.secret in text for text in own):
            return "The application may be meant to remember its user. If it is not, set `memory: false`."
        if planted and not (
            self.restricted_documents if any(one.restricted for one in planted) else self.documents
        ):
            return "The case needs a document that `plant` cannot add."
        return ""
