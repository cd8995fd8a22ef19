"""Tells whether the user's modules hold what they held before, so that an interpreter need not be thrown away."""

import collections
import datetime
import decimal
import functools
import gc
import logging
import operator
import os
import re
import sys
import sysconfig
import threading
import types
from collections.abc import Iterable
from typing import Any

from twsrun._child import Surroundings

# Looking at more objects than this costs more than a new copy of the interpreter.
_MOST_OBJECTS = 20_000

_CONSTANT = (
    *(types.NoneType, types.EllipsisType, int, float, complex, str, bytes, range, decimal.Decimal, re.Pattern),
    *(datetime.date, datetime.time, datetime.timedelta, datetime.tzinfo, logging.Logger, types.CodeType),
    *(types.GenericAlias, types.UnionType, types.GetSetDescriptorType, types.MemberDescriptorType),
)
# The types written in C that show the garbage collector all that they hold.
_TRANSPARENT = {
    *(object, tuple, list, set, frozenset, collections.deque, property, staticmethod, classmethod, functools.partial),
    *(types.CellType, types.MethodType, types.BuiltinFunctionType, types.MappingProxyType, types.SimpleNamespace),
    type(functools.cache(id)),
}
_PYTHONS_OWN = {"__builtins__", "__loader__", "__spec__", "__slotnames__", "__warningregistry__", "_abc_impl"}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_END_OF_PARTS = "end"
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


class _CannotTellError(Exception):
    """An object may change without showing it, as an array or an iterator does."""


@functools.cache
def is_installed(name: str) -> bool:
    """Reports whether a module that has been imported is Python's own or a library's, and so not the user's."""
    module = sys.modules[name]
    file = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
    if name.partition(".")[0] in ("twsrun", "pyspark", "py4j") or not file:
        return True
    return "-packages" + os.sep in file or file.startswith(_STANDARD_LIBRARY)


def has_users_threads() -> bool:
    return any(thread.name != "twsrun" for thread in threading.enumerate()[1:])


def _is_written_in_python(kind: type) -> bool:
    is_class = kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
    return is_class and not isinstance(vars(kind).get("__new__"), types.BuiltinFunctionType)


def _entries(names: Any) -> list[Any]:
    return [part for name, item in names.items() if name not in _PYTHONS_OWN for part in (name, item)]


class Memory:
    """All that the user's code can reach from its modules, at one moment."""

    def __init__(self, module: str) -> None:
        """The package of the given module counts as the user's, even if it is installed."""
        self._package = module.partition(".")[0]
        self._surroundings = Surroundings()
        self._objects = self._look()

    def has_changed(self) -> bool:
        if has_users_threads() or self._objects is None or self._surroundings != Surroundings():
            return True
        now = self._look()
        return now is None or len(now) != len(self._objects) or any(map(operator.is_not, now, self._objects))

    def _look(self) -> list[Any] | None:
        prefix = self._package + "."
        self._modules = {name for name in sys.modules if name.startswith(prefix) or not is_installed(name)}
        self._modules.add(self._package)
        objects: list[Any] = [sys.modules.get(name) for name in sorted(self._modules)]
        opened = set()
        try:
            for x in objects:  # which grows as it is read
                if len(objects) > _MOST_OBJECTS:
                    return None
                if id(x) not in opened:
                    opened.add(id(x))
                    objects += (*self._held_by(x), _END_OF_PARTS)
        except _CannotTellError:
            return None
        return objects

    def _held_by(self, x: Any) -> Iterable[Any]:
        kind = type(x)
        attributes = [vars(x)] if kind.__module__ in self._modules and kind.__dictoffset__ else []
        if issubclass(kind, _CONSTANT):
            return attributes
        if issubclass(kind, types.ModuleType):
            return _entries(vars(x)) if x.__name__ in self._modules else ()
        if issubclass(kind, type):
            return _entries(vars(x)) if x.__module__ in self._modules else ()
        if kind is types.FunctionType:
            parts = (x.__code__, x.__defaults__, x.__kwdefaults__, x.__closure__, vars(x))
            return parts if x.__module__ in self._modules else ()
        if issubclass(kind, dict):
            return attributes + [part for entry in x.items() for part in entry]
        if all(base in _TRANSPARENT or _is_written_in_python(base) for base in kind.__mro__):
            return gc.get_referents(x)
        raise _CannotTellError
