"""What a Python processor gets in place of Spark's handle: the same methods, served by twsrun."""

import operator
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from pyspark.sql import Row
from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from twsrun._wire import Connection, decode, encode

Schema = StructType | str
Tuple = tuple[Any, ...]


def _ddl(t: DataType | str) -> str:
    if isinstance(t, StructType):
        fields = (f"`{f.name.replace('`', '``')}`:{_ddl(f.dataType)}" for f in t.fields)
        return f"struct<{','.join(fields)}>"
    if isinstance(t, ArrayType):
        return f"array<{_ddl(t.elementType)}>"
    if isinstance(t, MapType):
        return f"map<{_ddl(t.keyType)},{_ddl(t.valueType)}>"
    return t if isinstance(t, str) else t.simpleString()


def _as_stored(x: Any) -> Any:
    """Spark gives the timestamps in state back without a zone."""
    if isinstance(x, datetime):
        return x.replace(tzinfo=None)
    if isinstance(x, Row):
        return Row(*x.__fields__)(*map(_as_stored, x))
    if isinstance(x, list):
        return [_as_stored(item) for item in x]
    if isinstance(x, dict):
        return {_as_stored(key): _as_stored(item) for key, item in x.items()}
    return x


def _tuple(x: Any) -> Tuple:
    return tuple(map(_as_stored, decode(x)))


def _fields(x: Any) -> Any:
    if not isinstance(x, (tuple, list)):
        raise TypeError(f"state holds tuples, as in ({x!r},), not a {type(x).__name__}")
    return encode(list(x))


class _State:
    def __init__(self, connection: Connection, number: int) -> None:
        self._connection, self._number = connection, number

    def _send(self, op: str, **fields: Any) -> None:
        self._connection.send(op, v=self._number, **fields)

    def _ask(self, op: str, **fields: Any) -> Any:
        self._send(op, **fields)
        return self._connection.receive()["value"]

    def exists(self) -> bool:
        return bool(self._ask("exists"))

    def clear(self) -> None:
        self._send("clear")


class ValueState(_State):
    def get(self) -> Tuple | None:
        x = self._ask("get")
        return None if x is None else _tuple(x)

    def update(self, newValue: Tuple) -> None:
        self._send("update", value=_fields(newValue))


class ListState(_State):
    def get(self) -> Iterator[Tuple]:
        return map(_tuple, self._ask("list"))

    def put(self, newState: list[Tuple]) -> None:
        self._send("putList", value=[_fields(x) for x in newState])

    def appendValue(self, newState: Tuple) -> None:
        self.appendList([newState])

    def appendList(self, newState: list[Tuple]) -> None:
        self._send("append", value=[_fields(x) for x in newState])


class MapState(_State):
    def getValue(self, key: Tuple) -> Tuple | None:
        x = self._ask("lookup", key=_fields(key))
        return None if x is None else _tuple(x)

    def containsKey(self, key: Tuple) -> bool:
        return self.getValue(key) is not None

    def updateValue(self, key: Tuple, value: Tuple) -> None:
        self._send("put", key=_fields(key), value=_fields(value))

    def iterator(self) -> Iterator[tuple[Tuple, Tuple]]:
        items = [_tuple(x) for x in self._ask("entries")]
        return zip(items[::2], items[1::2], strict=True)

    def keys(self) -> Iterator[Tuple]:
        return (key for key, _ in self.iterator())

    def values(self) -> Iterator[Tuple]:
        return (value for _, value in self.iterator())

    def removeKey(self, key: Tuple) -> None:
        self._send("remove", key=_fields(key))


class Handle:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._declared = connection, 0

    def _declare(self, kind: str, name: str, schema: Schema, ttl: int | None, **more: str) -> int:
        self._connection.send(
            "declare", kind=kind, name=name, schema=_ddl(schema), ttl=operator.index(ttl or 0), **more
        )
        self._declared += 1
        return self._declared - 1

    def getValueState(self, stateName: str, schema: Schema, ttlDurationMs: int | None = None) -> ValueState:
        return ValueState(self._connection, self._declare("value", stateName, schema, ttlDurationMs))

    def getListState(self, stateName: str, schema: Schema, ttlDurationMs: int | None = None) -> ListState:
        return ListState(self._connection, self._declare("list", stateName, schema, ttlDurationMs))

    def getMapState(
        self, stateName: str, userKeySchema: Schema, valueSchema: Schema, ttlDurationMs: int | None = None
    ) -> MapState:
        number = self._declare("map", stateName, valueSchema, ttlDurationMs, keySchema=_ddl(userKeySchema))
        return MapState(self._connection, number)

    def registerTimer(self, expiryTimestampMs: int) -> None:
        self._connection.send("setTimer", at=operator.index(expiryTimestampMs))

    def deleteTimer(self, expiryTimestampMs: int) -> None:
        self._connection.send("deleteTimer", at=operator.index(expiryTimestampMs))

    def listTimers(self) -> Iterator[int]:
        self._connection.send("timers")
        return iter(self._connection.receive()["value"])

    def deleteIfExists(self, stateName: str) -> None:
        self._connection.send("deleteIfExists", name=stateName)
