"""Finding a local model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from bickerbench._core.errors import InputError

CARD = "card.json"  # beside the weights of a model that `train` tuned
_NEEDED = (".json", ".safetensors", ".txt", ".jinja", ".model")


def check_name(name: str) -> None:
    """Refuse what can be refused without the network."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        if not _is_whole(folder):
            raise InputError(f"{folder} must hold a whole model: config.json, a tokenizer and .safetensors.")
    elif not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise InputError(f"local:{name} is neither a folder nor a Hugging Face name such as owner/model.")


def is_tuned(name: str) -> bool:
    return os.path.isfile(os.path.join(os.path.expanduser(name), CARD))  # noqa: PTH111, PTH113, PTH118 (as above)


def folder_at_hand(name: str) -> Path | None:
    """A folder as it is, or a hub model from the cache."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve()
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # downloading says what is wrong with the name
        config = try_to_load_from_cache(name, "config.json")
        return Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None
    return None


def model_folder(name: str) -> Path:
    """It is downloaded first if need be."""
    try:
        return folder_at_hand(name) or _download(name)
    except InputError:
        raise
    except Exception as error:  # the hub's client raises its HTTP library's errors, whichever that is
        raise InputError(f"local:{name} is not a folder, and {_why_not(error)}") from None


def _download(name: str) -> Path:
    """A file at a time: `snapshot_download` works in threads that Ctrl-C would have to wait for."""
    from huggingface_hub import hf_hub_download, list_repo_files

    files = [file for file in list_repo_files(name) if "/" not in file and file.endswith(_NEEDED)]
    if "config.json" not in files or not any(file.endswith(".safetensors") for file in files):
        raise InputError(f"local:{name} has no .safetensors model. For GGUF files use ollama:hf.co/{name}.")
    print(f"Downloading {name} from Hugging Face. This happens once.", file=sys.stderr)
    # The configuration comes last, so a download that was cut short is never taken for a whole one.
    for file in sorted(files, key=lambda file: file == "config.json"):
        path = hf_hub_download(name, file)
    return Path(path).parent


def _why_not(error: Exception) -> str:
    from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

    if isinstance(error, GatedRepoError):
        return "it is gated. Accept its licence on Hugging Face, and set HF_TOKEN."
    if isinstance(error, RepositoryNotFoundError):
        return "Hugging Face has no such model. Check the name."
    cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return f"it could not be downloaded from Hugging Face ({cause}). Check the name and the connection."


def _is_whole(folder: Path) -> bool:
    try:
        index = json.loads((folder / "model.safetensors.index.json").read_bytes())
        shards = set(index["weight_map"].values())
    except (OSError, ValueError, KeyError):
        shards = set()
    has_parts = all((folder / file).exists() for file in ("config.json", *shards))
    return has_parts and any(folder.glob("*.safetensors")) and any(folder.glob("tokenizer*"))
