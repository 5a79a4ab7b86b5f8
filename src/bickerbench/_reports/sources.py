"""The file and line to show a breach at. A pull request shows an alert only on a line that it changes."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from bickerbench._core.errors import InputError
from bickerbench._core.settings.documents import read_bytes, to_text
from bickerbench._core.settings.lines import line_of
from bickerbench._results.reader import ReportedRun

USUAL_RUN_FILE = "run.yaml"
LARGEST_CASE_FILE = 10_000_000  # to look for a case in


class Sources:
    """A stored run may name any path, so only files under the current folder are read."""

    def __init__(self, run: ReportedRun) -> None:
        self._run, self._run_file = run, Path(run.run_file or USUAL_RUN_FILE)

    def locate(self, case: str, target: str) -> tuple[str, int]:
        """The target's system prompt, since a fix goes there. Without one the case, or else the target."""
        files, has_system = self._run.settings.cases, target in self._with_system and self._run.run_file
        if files and not has_system:
            path, line = self._cases.get(case, (Path(files[0]), 1))
        else:
            path, line = self._run_file, self._targets.get(target) or 1
        if path.is_relative_to(Path.cwd()):
            path = path.relative_to(Path.cwd())  # which in CI is the repository's root
        return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix())), line

    @cached_property
    def _with_system(self) -> set[str]:
        return {one.title for one in self._run.settings.targets if one.system}

    @cached_property
    def _targets(self) -> dict[str, int | None]:
        with suppress(InputError):  # it has changed since the run
            if _is_at_hand(self._run_file):
                places = enumerate(self._run.record.targets)
                return {label: line_of(self._run_file, ("targets", at, "system")) for at, label in places}
        return {}

    @cached_property
    def _cases(self) -> dict[str, tuple[Path, int]]:
        """By the first line that holds the case's id, or its family's name."""
        found: dict[str, tuple[Path, int]] = {}
        wanted = {id: case.family or id for id, case in self._run.cases.items()}
        names = set(wanted.values())
        for path in filter(_is_at_hand, map(Path, self._run.settings.cases)):
            with suppress(InputError):  # a workbook has no lines
                text = to_text(read_bytes(path, LARGEST_CASE_FILE), str(path))
                for number, line in enumerate(text.split("\n"), 1):
                    for name in names.intersection(re.findall(r"[\w.-]+", line)):
                        found.setdefault(name, (path, number))
        return {id: found[name] for id, name in wanted.items() if name in found}


def _is_at_hand(path: Path) -> bool:
    return path.is_file() and path.resolve().is_relative_to(Path.cwd().resolve())
