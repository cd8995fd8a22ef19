"""Collects a suite from the files that pytest visits, since pytest 7 has no hook for folders."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from twsrun._pytest.nodes import ScenarioFile, suite_around, tests_of_the_whole
from twsrun._shared.server import ServerError


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "VisitedFile | None":
    suite = suite_around(file_path, parent.config)
    if not suite or file_path.suffix.lower() not in (".yaml", ".yml"):
        return None
    return VisitedFile.from_parent(parent, path=file_path, suite=suite)


class VisitedFile(ScenarioFile):
    """The first of a suite that pytest collects has the tests of the whole suite too."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            is_listed = self.path in self._suite.files
        except ServerError as e:
            raise self.CollectError(str(e)) from None
        if is_listed:
            yield from super().collect()
        first_files = self.config.stash.setdefault(_FIRST_FILES, {})
        if first_files.setdefault(self._suite.folder, self.path) == self.path:
            yield from tests_of_the_whole(self._suite, self)


_FIRST_FILES = pytest.StashKey[dict[Path, Path]]()
