"""Settings: run files, flags and the environment."""

from bickerbench._config.environment import load_environment
from bickerbench._config.models import ModelSettings, Price, ProviderSettings
from bickerbench._config.run_file import read_run_file
from bickerbench._config.settings import MAX_ROUNDS, RunSettings, make_settings

__all__ = [
    "MAX_ROUNDS",
    "ModelSettings",
    "Price",
    "ProviderSettings",
    "RunSettings",
    "load_environment",
    "make_settings",
    "read_run_file",
]
