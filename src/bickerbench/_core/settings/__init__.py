"""Settings: run files, flags and the environment."""

from bickerbench._core.settings.environment import load_environment
from bickerbench._core.settings.models import ModelSettings, Price, ProviderSettings
from bickerbench._core.settings.run import MAX_ROUNDS, RunSettings, make_settings
from bickerbench._core.settings.run_file import read_run_file
