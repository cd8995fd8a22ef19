"""The life of a Python process that twsrun has started."""

import importlib
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from twsrun._wire import Connection, Message

_INSTALL = "pip install 'pyspark>=4.1,<4.2' 'pandas>=2.2,<3' pyarrow protobuf"


class UsageError(Exception):
    """A fault whose message says it all."""


def require(*modules: str) -> None:
    for module in modules:
        try:
            importlib.import_module(module)
        except ImportError as e:
            raise UsageError(
                f"{sys.executable} cannot import {module} ({e})\n"
                f"run `{_INSTALL}`, or name another interpreter under `python:` in twsrun.yaml"
            ) from None


def find_class(name: str) -> Any:
    """Returns the class that python:module:Class names."""
    _, module_name, class_name = name.split(":")
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as e:
        if not f"{module_name}.".startswith(f"{e.name}."):
            raise
        raise UsageError(f"there is no Python module {module_name!r} in {sys.path[0]} or on Python's path") from None
    if not isinstance(getattr(module, class_name, None), type):
        classes = [n for n, c in vars(module).items() if isinstance(c, type) and c.__module__ == module.__name__]
        raise UsageError(f"module {module_name} has no class {class_name!r}; it has: {', '.join(classes) or 'none'}")
    return getattr(module, class_name)


def _failure(e: BaseException) -> dict[str, Any]:
    if isinstance(e, UsageError):
        return {"error": str(e)}
    own = (os.path.dirname(__file__), os.path.dirname(importlib.__file__), "<")
    frames = [
        {"function": f.name, "file": f.filename, "line": f.lineno}
        for f in reversed(traceback.extract_tb(e.__traceback__))
        if not f.filename.startswith(own)
    ]
    return {"error": f"{type(e).__name__}: {e}", "frames": frames}


def _die_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def serve(start: Callable[["Connection"], Callable[["Message"], Any]]) -> None:
    """Answers twsrun's calls with the handler that start returns, until twsrun is done."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # so that nothing printed can get among the messages
    threading.Thread(target=_die_with_parent, args=(os.getppid(),), daemon=True).start()
    try:
        require("pyspark.sql.streaming.stateful_processor")
    except UsageError as e:
        source.readline()
        sink.write(b"\x1etws" + json.dumps({"op": "done", **_failure(e)}).encode() + b"\n")
        sink.flush()
        return
    from twsrun._wire import VERSION, Connection

    connection = Connection(source, sink)
    handle = start(connection)
    while True:
        try:
            message = connection.receive()
        except EOFError:
            return
        try:
            reply = handle(message) or {}
            if message["op"] == "hello":
                sys.path.insert(0, message["root"])
                reply["protocol"] = VERSION
        except (Exception, SystemExit) as e:
            reply = _failure(e)
        connection.send("done", **reply)
