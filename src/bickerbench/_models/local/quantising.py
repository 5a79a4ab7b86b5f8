"""A 4-bit copy of a large local model, made once and kept in the user's cache."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError

# About 2 billion parameters. Smaller models run in full precision, since quantising changes their verdicts.
LARGE_BYTES = 4 * 10**9
FORMAT = "Q4K"

# In a process of its own, which gives its memory back.
_SCRIPT = f"""
import sys
from mistralrs import ModelDType, Runner, Which
which = Which.Plain(model_id=sys.argv[1], dtype=ModelDType.BF16, write_uqff=sys.argv[2])
Runner(which=which, in_situ_quant="{FORMAT}", max_seqs=1, token_source="none")
"""
# Several threads would each hold a layer in full precision.
_ENVIRONMENT = {"MISTRALRS_ISQ_SINGLETHREAD": "1", "MALLOC_MMAP_THRESHOLD_": "1048576", "RUST_LOG": "off"}


def is_large(folder: Path) -> bool:
    return sum(file.stat().st_size for file in folder.glob("*.safetensors")) > LARGE_BYTES


def quantised(folder: Path) -> Path:
    """The folder of the copy. Weights that have changed get a new one."""
    files = sorted(
        (file.name, file.stat().st_size, file.stat().st_mtime) for file in folder.glob("*.safetensors")
    )
    copy = user_cache_path("bickerbench", ensure_exists=True) / f"{FORMAT}-{digest(str(folder), files)}"
    with FileLock(copy.with_suffix(".lock")):
        if not copy.exists():
            print(f"Making a 4-bit copy of the model in {copy}. This happens once.", file=sys.stderr)
            _quantise(folder, draft := copy.with_suffix(".part"))
            draft.rename(copy)
    return copy


def _quantise(folder: Path, draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    command = [sys.executable, "-c", _SCRIPT, str(folder), str(draft / "model.uqff")]
    done = subprocess.run(
        command, env=os.environ | _ENVIRONMENT, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        shutil.rmtree(draft)
        cause = done.stderr.strip().rpartition("\n")[2] or "the process was ended, perhaps for lack of memory"
        raise InputError(f"The model in {folder} could not be loaded ({cause}). Try ollama:MODEL instead.")
    for template in folder.glob("*.jinja"):
        shutil.copyfile(template, draft / template.name)
