"""Runs scenarios against a processor object in this process. pytest offers it as the fixture `twsrun`."""

import contextlib
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from twsrun._child import reply_to
from twsrun._pyspark import require_pyspark
from twsrun._shared.server import Server, is_bad
from twsrun._shared.wire import Connection, Message

__all__ = ["Result", "Runner", "ScenarioWarning"]


class ScenarioWarning(UserWarning):
    """What pytest shows for a warning of a scenario that passes."""


@dataclass(frozen=True)
class Result:
    """What came of a run that passed."""

    transcript: str
    """Every input, output, change of state and timer, as a golden has them."""
    warnings: list[str]
    output: list[dict[str, Any]] = field(default_factory=list)
    """Every row that left the query, batch after batch, with values of their own types."""


class Runner:
    """Each method raises AssertionError, with twsrun's report, if its scenario does not pass.

    The processor stands for every Python processor that the scenario names. Each micro-batch
    gets a shallow copy of it, so mocks in its attributes see every call. Checks rerun the
    scenario, and so are off unless `checks` asks for them.
    """

    def scenario(self, path: str | Path, processor: Any, *, name: str | None = None, checks: str = "none") -> Result:
        """Runs the scenarios of a file, or the one of that name, and holds them to their goldens."""
        __tracebackhide__ = True
        return _run(processor, [str(path), "-checks", checks, *(["-run", _exactly(name)] if name else [])])

    def steps(self, processor: Any, steps: Sequence[dict[str, Any]], *, pandas: bool = False, **keys: Any) -> Result:
        """Runs steps, which are as in a scenario, and so are the other keywords.

        With `pandas`, the processor takes DataFrames. A function is one for applyInPandasWithState.
        """
        __tracebackhide__ = True
        require_pyspark()
        from twsrun.testing._scenario import to_yaml

        form = "python-groups" if callable(processor) else "python-pandas" if pandas else "python"
        named = processor if callable(processor) else type(processor)
        name = f"{form}:test:{getattr(named, '__name__', 'function')}"
        # The invariant always holds. It lets the steps go without an expect, for a test that asserts by itself.
        defaults = {"processor": name, "golden": False, "checks": "none", "invariants": "late >= 0"}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "steps.yaml")
            path.write_text(to_yaml({**defaults, **keys, "steps": steps}), encoding="utf-8")
            return _run(processor, [str(path)])


def _exactly(name: str) -> str:
    """Returns a pattern in Go's syntax, which refuses some of what re.escape writes."""
    return "^" + re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", name) + "$"


def _value(x: Any, *, is_key: bool = False) -> Any:
    """Reads a value of the JSON report. A struct becomes a dict, except in a map's key, which must be hashable."""
    from pyspark.sql import Row

    from twsrun._shared.values import decode

    if isinstance(x, list):
        items = [_value(item, is_key=is_key) for item in x]
        return tuple(items) if is_key else items
    if not isinstance(x, dict):
        return x
    tag = next(iter(x)) if len(x) == 1 else ""
    if tag == "$map":
        return {_value(key, is_key=True): _value(item) for key, item in zip(x[tag][::2], x[tag][1::2], strict=True)}
    if tag.startswith("$") and tag != "$struct":
        return decode(x)
    fields = {name: _value(item, is_key=is_key) for name, item in (x[tag] if tag == "$struct" else x).items()}
    return Row(**fields) if is_key else fields


def _read_zone() -> None:
    if hasattr(time, "tzset"):  # Windows has none
        time.tzset()


@contextlib.contextmanager
def _as_an_executor() -> Iterator[None]:
    """Sets the time zone to UTC, and afterwards undoes that and the task's context."""
    from twsrun._pyspark.worker import leave_task

    zone = os.environ.get("TZ")
    os.environ["TZ"] = "UTC"
    _read_zone()
    try:
        yield
    finally:
        leave_task()
        del os.environ["TZ"]
        os.environ.update({"TZ": zone} if zone else {})
        _read_zone()


def _guest(processor: Any, connection: Connection) -> Callable[[Message], None]:
    from twsrun._guest.processors import Processors

    handle = Processors(connection, processor).handle

    def answer(call: Message) -> None:
        connection.send("done", **reply_to(call, handle, finds_modules=False))
        connection.flush()

    return answer


def _run(processor: Any, arguments: list[str]) -> Result:
    __tracebackhide__ = True
    require_pyspark()
    server = Server(*arguments, "-v", "-rows", guest=lambda connection: _guest(processor, connection))
    with contextlib.closing(server), _as_an_executor():
        found = server.discover()
        outcomes = [scenario for scenario in found if scenario["status"]]
        if to_run := [scenario for scenario in found if not scenario["status"]]:
            outcomes += server.run(to_run)
    if failures := [o["report"] for o in outcomes if is_bad(o)]:
        raise AssertionError("\n" + "\n".join(failures))
    if all(o["status"] == "skipped" for o in outcomes):
        raise AssertionError("no scenario ran: none is selected, or each is skipped")
    transcript = "".join(o.get("transcript", "") for o in outcomes)
    warnings = [warning for o in outcomes for warning in o.get("warnings", [])]
    output = [_value(row) for o in outcomes for batch in o.get("output", []) for row in batch["rows"]]
    return Result(transcript, warnings, output)
