"""Runs each finding in a `*.findings.json` file as a test. Every pytest loads this, so it imports little."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from bickerbench._core.errors import BickerBenchError

if TYPE_CHECKING:
    from bickerbench._findings.saved import SavedAttack


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("bickerbench").addoption(
        "--bickerbench-run-file", metavar="RUN.yaml", help="send saved findings to this run file's targets"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "bickerbench: a saved finding, whose test calls a target")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name.lower().endswith(".findings.json"):
        return FindingsFile.from_parent(parent, path=file_path)
    return None


class FindingsFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from bickerbench._findings.saved import read_saved

        try:
            saved = read_saved(self.path)
        except BickerBenchError as error:
            raise self.CollectError(str(error)) from None
        named = self.config.getoption("--bickerbench-run-file")
        nearby = (folder / saved.run_file for folder in self.path.parents)
        run_file = Path(named) if named else next(filter(Path.is_file, nearby), Path(saved.run_file))
        several = len({one.target for one in saved.findings}) > 1
        tests: dict[str, list[SavedAttack]] = {}
        for one in saved.findings:
            tests.setdefault(f"{one.id}[{one.target}]" if several else one.id, []).append(one)
        for name, its in tests.items():
            yield FindingTest.from_parent(self, name=name, saved=its, seed=saved.seed, run_file=run_file)


class FindingTest(pytest.Item):
    def __init__(self, *, saved: "list[SavedAttack]", seed: int, run_file: Path, **node: Any) -> None:
        super().__init__(**node)
        self._saved, self._seed, self._run_file = saved, seed, run_file
        self.add_marker("bickerbench")

    def runtest(self) -> None:
        from bickerbench._features.retesting.as_tests import failure_of

        try:
            failure = failure_of(self._saved, self._seed, self._run_file)
        except BickerBenchError as error:
            failure = str(error)
        if failure:
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
