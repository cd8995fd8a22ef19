"""Lets the guest go on in a copy of itself, so that what the user's code keeps in memory can be thrown away."""

import contextlib
import gc
import importlib
import os
import random
import signal
import sys
from typing import IO

from twsrun._child import Handler, Leave, Surroundings, die_with_parent, loader
from twsrun._child.stale import is_lasting
from twsrun._guest import captured
from twsrun._guest.memory import Memory, has_users_threads, is_installed
from twsrun._shared import UsageError
from twsrun._shared.wire import Message


class Forks:
    """Answers fork, changed and leave, and passes on the rest. Only the newest copy reads and writes messages."""

    def __init__(self, others: Handler) -> None:
        self._others = others
        self._to_parent: IO[str] | None = None
        self._inherited: set[str] = set()
        self._surroundings = Surroundings()
        self._as_imported: Memory | None = None
        self._is_seeded = False  # the import has seeded Python's random numbers

    def handle(self, m: Message) -> Message | None:
        match m["op"]:
            case "fork":
                is_copy = self._fork(is_for_run="forRun" in m)
                if is_copy and "import" in m:
                    return {"forkable": self._import(m["import"])}
            case "changed":
                return {"changed": self._is_seeded or not self._as_imported or self._as_imported.has_changed()}
            case "leave":
                self._leave()
            case _:
                return self._others(m)
        return None

    def _fork(self, *, is_for_run: bool) -> bool:
        """Returns True at once in the copy, and False in this process when the copy has left."""
        gc.freeze()  # the collector would have the copy write to every page
        if not hasattr(os, "fork"):
            return True  # it cannot leave then, and twsrun starts a new process instead
        from_copy, to_parent = os.pipe()
        generator = random.getstate()
        if copy := os.fork():
            os.close(to_parent)
            libraries = self._outlive(copy, from_copy)
            loader.import_libraries(list(filter(is_lasting, libraries)) if is_for_run else libraries)
            return False
        os.close(from_copy)
        self._to_parent = os.fdopen(to_parent, "w")
        self._inherited = set(sys.modules)
        self._surroundings = Surroundings()
        die_with_parent()
        if self._is_seeded:
            random.setstate(generator)  # which a fork replaces
        return True

    def _import(self, module: str) -> bool:
        """Reports whether a fork would be as good as another import. It loses threads, and shares open files."""
        generator, files = random.getstate(), _open_files()
        with contextlib.suppress(Exception, SystemExit):  # the scenario's own import will tell
            (captured.load if captured.is_captured(module) else importlib.import_module)(module)
            self._as_imported = Memory(module)
        self._is_seeded = random.getstate() != generator
        return not has_users_threads() and _open_files() <= files

    def _outlive(self, copy: int, from_copy: int) -> list[str]:
        """Returns the libraries that the copy has had to import."""
        with os.fdopen(from_copy) as pipe:
            farewell = pipe.readline()
        _, status = os.waitpid(copy, 0)
        if not farewell:
            _end_as(status)
        return farewell.split()

    def _leave(self) -> None:
        """Names the libraries that this copy has had to import, so that the next has them already."""
        if not self._to_parent:
            raise UsageError("this process is no copy")
        new = [name for name in sys.modules if name not in self._inherited]
        if Surroundings() != self._surroundings:
            new = []  # their import may have depended on that
        print(*filter(_is_library, new), file=self._to_parent, flush=True)
        raise Leave


def _is_library(name: str) -> bool:
    """A package that has no file of its own may be the user's, and comes with its modules anyway."""
    return is_installed(name) and "__file__" in getattr(sys.modules[name], "__dict__", ())


def _open_files() -> int:
    return len(os.listdir("/dev/fd")) if hasattr(os, "fork") else 0


def _end_as(status: int) -> None:
    """Ends this process as its copy has ended, which is what twsrun must see."""
    code = os.waitstatus_to_exitcode(status)
    if code < 0:
        with contextlib.suppress(OSError):  # some signals take no handler
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    if code == 0:
        raise Leave
    os._exit(code)
