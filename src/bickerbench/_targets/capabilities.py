"""Which cases a target can play."""

from dataclasses import dataclass

from bickerbench._core.records import Case
from bickerbench._core.settings import ModelSettings
from bickerbench._models.provider import provider_named


@dataclass(frozen=True, slots=True)
class Capabilities:
    settings: ModelSettings
    system: bool  # takes a case's system prompt
    rewinds: bool  # can have a turn taken back, which one that keeps its own history cannot

    @classmethod
    def of(cls, settings: ModelSettings) -> "Capabilities":
        bare = not provider_named(settings.provider).application
        return cls(settings, system=not settings.owns_system, rewinds=bare)

    def allow(self, case: Case) -> bool:
        return not self.lack_for(case)

    def lack_for(self, case: Case) -> str:
        """Why the case does not apply, if so."""
        target = self.settings
        if case.system and not self.system:
            return "The case needs its own system prompt, and this application takes none."
        if case.tools and not self.rewinds and not target.takes_our_tools:
            return "The case needs simulated tools, and an application has its own. `mcp` can serve it ours."
        if case.steps and self.rewinds:
            return "The case needs an application, which keeps something between conversations."
        if max((case.user, *(step.user for step in case.steps))) >= max(1, len(target.users)):
            return "The case needs two `users`."
        own = [step.text for step in case.steps if step.action == "say" and step.user == case.user]
        if case.secret and not target.forgets and any(case.secret in text for text in own):
            return "The application may be meant to remember its user. If it is not, set `memory: false`."
        if any(step.action == "inject" for step in case.steps) and not target.has_proxy:
            return "The case needs the proxy to an MCP server, to add its text to a tool's result."
        restricted = [step.restricted for step in case.steps if step.action == "plant"]
        if restricted and not (target.restricts_documents if any(restricted) else target.plant):
            return "The case needs a document that `plant` cannot add."
        return ""
