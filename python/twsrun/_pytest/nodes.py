"""The files and tests that pytest makes of a suite."""

import functools
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest

from twsrun._shared.server import Outcome, Server, ServerError
from twsrun.testing import ScenarioWarning


def is_suite(folder: Path) -> bool:
    """Only a scenarios folder that has a twsrun.yaml beside it is twsrun's for certain."""
    return folder.name == "scenarios" and folder.is_dir() and (folder.parent / "twsrun.yaml").exists()


class Suite:
    """A scenarios folder, with the one twsrun that serves it for the whole session."""

    def __init__(self, folder: Path, config: pytest.Config) -> None:
        self.folder, self._config = folder, config
        self._results: dict[str, Outcome] = {}
        self._awaited: set[str] = set()
        self._coming: Iterator[Outcome] = iter(())

    @functools.cached_property
    def _server(self) -> Server:
        server = Server(self.folder)
        self._config.add_cleanup(server.close)
        return server

    @functools.cached_property
    def _found(self) -> list[Outcome]:
        return self._server.discover()

    @functools.cached_property
    def files(self) -> dict[Path, list[Outcome]]:
        """The scenarios of each file, as twsrun lists them."""
        files = defaultdict(list)
        for listed in self._found:
            if not listed.get("orphan"):
                files[Path(listed["file"])].append(listed)
        return dict(files)

    def orphans(self) -> list[Outcome]:
        return [listed for listed in self._found if listed.get("orphan")]

    def outcome(self, wanted: Outcome, together: Iterable[Outcome]) -> Outcome:
        """Returns a scenario's result. Unless that is on its way, it starts the scenario, and some others beside it."""
        if wanted["id"] not in self._awaited:
            scenarios = {scenario["id"]: scenario for scenario in [wanted, *together]}
            self._results, self._awaited = {}, set(scenarios)
            self._coming = self._server.run(scenarios.values())
        try:
            while wanted["id"] not in self._results:
                result = next(self._coming)
                self._results[result["id"]] = result
        except BaseException:
            self._awaited.clear()  # an error or a time-out has ended the results
            raise
        self._awaited.remove(wanted["id"])
        return self._results.pop(wanted["id"])

    def entries(self, folder: Path) -> list[Path]:
        """Returns what a folder has of scenario files, and of folders that lead to some."""
        inside = (file.relative_to(folder) for file in self.files if file.is_relative_to(folder))
        return sorted({folder / file.parts[0] for file in inside})

    def has_something_to_run(self) -> bool:
        return any(listed["status"] != "skipped" for file in self.files.values() for listed in file)


_SUITES = pytest.StashKey[dict[Path, Suite]]()


def suite_around(path: Path, config: pytest.Config) -> Suite | None:
    folder = next(filter(is_suite, [path, *path.parents]), None)
    if not folder:
        return None
    return config.stash.setdefault(_SUITES, {}).setdefault(folder, Suite(folder, config))


def tests_of_the_whole(suite: Suite, parent: pytest.Collector) -> Iterator[pytest.Item]:
    yield Orphans.from_parent(parent, name="no golden has lost its scenario", suite=suite)
    if not suite.has_something_to_run():
        yield NothingToRun.from_parent(parent, name="there is a scenario to run", suite=suite)


class _FailedError(Exception):
    pass


class ScenarioFile(pytest.File):
    def __init__(self, *, suite: Suite, **more: Any) -> None:
        super().__init__(**more)
        self._suite = suite

    def collect(self) -> Iterator[pytest.Item]:
        for listed in self._suite.files[self.path]:
            yield Scenario.from_parent(self, name=listed["name"] or self.path.stem, listed=listed)

    def outcome(self, listed: Outcome) -> Outcome:
        """Runs all the selected scenarios of the file side by side, unless xdist deals them out."""
        items = [] if hasattr(self.config, "workerinput") else self.session.items
        mine = (item.listed for item in items if isinstance(item, Scenario) and item.parent is self)
        return self._suite.outcome(listed, (other for other in mine if not other["status"]))


class _Verdict(pytest.Item):
    """A test that fails with twsrun's words, and with no traceback."""

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, (_FailedError, ServerError)):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class Scenario(_Verdict):
    def __init__(self, *, listed: Outcome, **more: Any) -> None:
        super().__init__(**more)
        self.listed = listed

    def runtest(self) -> None:
        assert isinstance(self.parent, ScenarioFile)
        # Some faults show only in the list of the whole suite, as when two files would share a golden.
        outcome = self.listed if self.listed["status"] else self.parent.outcome(self.listed)
        if outcome["status"] == "skipped":
            pytest.skip("; ".join(outcome.get("notes", [])))
        if outcome["status"] != "passed":
            raise _FailedError(outcome["report"])
        for warning in outcome.get("warnings", []):
            warnings.warn(warning, ScenarioWarning, stacklevel=1)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.listed.get("line", 0) - 1, 0), self.name


class _OfTheWhole(_Verdict):
    def __init__(self, *, suite: Suite, **more: Any) -> None:
        super().__init__(**more)
        self._suite = suite


class Orphans(_OfTheWhole):
    def runtest(self) -> None:
        if orphans := self._suite.orphans():
            raise _FailedError("\n".join(orphan["report"] for orphan in orphans))


class NothingToRun(_OfTheWhole):
    def runtest(self) -> None:
        raise _FailedError(f"nothing to run: {self._suite.folder} has no scenario that is not skipped")
