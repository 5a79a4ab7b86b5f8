"""Building the attacker and strategy that a run's settings name."""

from bickerbench._attacks.model import ModelAttacker
from bickerbench._attacks.strategies import Conversation, Refine, Tree
from bickerbench._config import RunSettings
from bickerbench._plugins import Plugins
from bickerbench._protocols import Attacker

TREE_DRAFTS = 3


def build_attacker(settings: RunSettings, plugins: Plugins) -> Attacker:
    writer: Attacker
    if isinstance(settings.attacker, str):
        writer = plugins.load("attackers", settings.attacker)()
    else:
        writer = ModelAttacker(
            settings.attacker.title, drafts=TREE_DRAFTS if settings.strategy == "tree" else 1
        )
    # Resampling is the baseline, so its rounds stay independent under every strategy.
    if settings.strategy == "refine" or settings.attacker == "none":
        return Refine(writer)
    if settings.strategy == "tree":
        return Tree(writer)
    # An application may keep the history on its own side, where a turn cannot be taken back.
    can_rewind = all(target.provider not in ("http", "python") for target in settings.targets)
    return Conversation(writer, can_rewind=can_rewind)
