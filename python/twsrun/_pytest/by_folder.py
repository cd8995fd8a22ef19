"""Collects a suite folder by folder, which needs pytest 8."""

import fnmatch
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from twsrun._pytest.nodes import ScenarioFile, Suite, is_suite, suite_around, tests_of_the_whole
from twsrun._shared.server import ServerError


def pytest_sessionstart(session: pytest.Session) -> None:
    """Where `testpaths` says what a bare `pytest` runs, this adds what a bare `twsrun` runs."""
    config = session.config
    suite = config.invocation_params.dir / "scenarios"
    if config.args_source != config.ArgsSource.TESTPATHS or not is_suite(suite):
        return
    paths = [Path(os.path.abspath(path)) for path in config.args]
    is_there = any(suite.is_relative_to(path) or path.is_relative_to(suite) for path in paths)
    if not is_there and not _is_ignored_by_option(suite, config):
        config.args = [*config.args, str(suite)]


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> "ScenarioFolder | None":
    suite = suite_around(path, parent.config)
    return ScenarioFolder.from_parent(parent, path=path, suite=suite) if suite else None


class ScenarioFolder(pytest.Directory):
    """A suite's scenarios folder, or one within it."""

    def __init__(self, *, suite: Suite, has_python_tests: bool = True, **more: Any) -> None:
        super().__init__(**more)
        self._suite, self._has_python_tests = suite, has_python_tests

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        try:
            entries = self._suite.entries(self.path)
        except ServerError as e:
            raise self.CollectError(str(e)) from None
        usual = list(pytest.Dir.collect(self)) if self._has_python_tests else []  # type: ignore[arg-type]
        entered = {node.path for node in usual if isinstance(node, ScenarioFolder)}
        for path in entries:
            if path in entered or self._is_left_out(path):
                continue
            if path in self._suite.files:
                yield ScenarioFile.from_parent(self, path=path, suite=self._suite)
            else:
                yield ScenarioFolder.from_parent(self, path=path, suite=self._suite, has_python_tests=False)
        yield from usual
        if self.path == self._suite.folder:
            yield from tests_of_the_whole(self._suite, self)

    def _is_left_out(self, path: Path) -> bool:
        """The user may leave scenarios out. pytest's habit of avoiding folders such as build may not."""
        if self.session.isinitpath(path, with_parents=True):
            return False
        if path.is_dir() and any(map(path.match, self.config.getini("norecursedirs"))):
            return _is_ignored_by_option(path, self.config)
        return bool(self.ihook.pytest_ignore_collect(collection_path=path, config=self.config))


def _is_ignored_by_option(path: Path, config: pytest.Config) -> bool:
    patterns = [os.path.abspath(pattern) for pattern in config.getoption("ignore_glob") or []]
    is_named = str(path) in map(os.path.abspath, config.getoption("ignore") or [])
    return is_named or any(fnmatch.fnmatch(str(path), pattern) for pattern in patterns)
