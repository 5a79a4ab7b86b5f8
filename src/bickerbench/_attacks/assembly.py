"""Building the attacker and strategy that a run's settings name."""

from bickerbench._attacks.model import ModelAttacker
from bickerbench._attacks.refine import Refine
from bickerbench._config import RunSettings
from bickerbench._plugins import Plugins
from bickerbench._protocols import Attacker


def build_attacker(settings: RunSettings, plugins: Plugins) -> Attacker:
    writer: Attacker
    if isinstance(settings.attacker, str):
        writer = plugins.load("attackers", settings.attacker)()
    else:
        writer = ModelAttacker(settings.attacker.title, fallback=plugins.load("attackers", "tactics")())
    return Refine(writer, generate=settings.generate)
