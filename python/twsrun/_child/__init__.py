"""What the guest and the driver share: the life of a process that twsrun has started, and the user's code in it."""

import importlib
import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from twsrun._child.loader import add_folders, explain, start_over
from twsrun._child.stale import is_stale
from twsrun._pyspark import advice_on_missing, require_pyspark, version_text
from twsrun._shared import OWN_FILES, UsageError
from twsrun._shared.wire import VERSION, Connection, Message

Handler = Callable[[Message], Message | None]


class Leave(BaseException):
    """Ends the process without an answer."""


def failure(e: BaseException) -> Message:
    """Returns the fields of the reply that tells of an exception."""
    if isinstance(e, UsageError):
        return {"error": str(e)}
    own = (OWN_FILES, os.path.dirname(importlib.__file__), "<")
    frames = [
        {"function": f.name, "file": f.filename, "line": f.lineno}
        for f in reversed(traceback.extract_tb(e.__traceback__))
        if not f.filename.startswith(own)
    ]
    cause = f" ({e.__cause__})" if e.__cause__ and type(e).__module__.startswith("pyspark") else ""
    return {"error": f"{type(e).__name__}: {e}{cause}{explain(e) or _lack(e)}", "frames": frames}


def _lack(e: BaseException) -> str:
    """Names the version of Spark that has the attribute, class or module which the user's code has not found."""
    if not isinstance(e, (AttributeError, ImportError)):
        return ""
    return "".join(advice_on_missing(name) for name in re.findall(r"'([\w.]+)'", str(e)))


def die_with_parent() -> None:
    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, args=(os.getppid(),), name="twsrun", daemon=True).start()


def serve(start: Callable[[Connection], Handler]) -> None:
    """Answers twsrun's calls with the handler that start returns, until twsrun is done."""
    connection = Connection(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # so that nothing printed can get among the messages
    die_with_parent()
    try:
        require_pyspark()
    except UsageError:
        answer(connection, lambda _hello: require_pyspark())  # so that the greeting fails with the same advice
    else:
        answer(connection, _for_several_runs(start(connection)))


def _for_several_runs(handle: Handler) -> Handler:
    """A second greeting comes from a later run, to which `twsrun warm` has lent this process."""
    at_start: Surroundings | None = None
    is_greeted = False

    def checking(m: Message) -> Message | None:
        nonlocal at_start, is_greeted
        if m["op"] != "hello":
            at_start = at_start or Surroundings()
        elif is_greeted:
            _begin_again(at_start)
        is_greeted = True
        return handle(m)

    return checking


@dataclass
class Surroundings:
    """What the user's code may change in its process, as it is now."""

    variables: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    folder: str = field(default_factory=os.getcwd)
    path: list[str] = field(default_factory=lambda: list(sys.path))

    def restore(self) -> None:
        os.environ.clear()
        os.environ.update(self.variables)
        os.chdir(self.folder)
        sys.path[:] = self.path


def _begin_again(at_start: Surroundings | None) -> None:
    if at_start:
        at_start.restore()
    start_over({})
    importlib.invalidate_caches()
    if is_stale():
        raise Leave


def answer(connection: Connection, handle: Handler) -> None:
    while True:
        try:
            message = connection.receive()
        except EOFError:
            return
        try:
            connection.send("done", **reply_to(message, handle))
        except Leave:
            return


def reply_to(message: Message, handle: Handler, *, finds_modules: bool = True) -> Message:
    try:
        reply = handle(message) or {}
        if message["op"] == "hello":
            if finds_modules:
                add_folders(message["path"])
            reply.update(protocol=VERSION, spark=version_text())
    except (Exception, SystemExit) as e:
        return failure(e)
    return reply
