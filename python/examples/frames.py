"""twsrun's first four built-in processors, written for transformWithStateInPandas."""

from collections.abc import Iterator
from datetime import datetime, timezone
from typing import Any

import pandas as pd
from pyspark.sql.streaming.stateful_processor import (
    ExpiredTimerInfo,
    StatefulProcessor,
    StatefulProcessorHandle,
    TimerValues,
)


class RunningCount(StatefulProcessor):
    def __init__(self, ttl_ms: int | None = None) -> None:
        self.ttl_ms = ttl_ms

    def init(self, handle: StatefulProcessorHandle) -> None:
        self.count = handle.getValueState("count", "count long", self.ttl_ms)

    def handleInitialState(self, key: Any, initialState: Any, timerValues: TimerValues) -> None:
        self.count.update((int(initialState.at[0, "initial_count"]),))

    def handleInputRows(self, key: Any, rows: Iterator[Any], timerValues: TimerValues) -> Iterator[Any]:
        (count,) = self.count.get() or (0,)
        count += sum(map(len, rows))
        self.count.update((count,))
        yield pd.DataFrame({"key": key, "count": count})


class TopK(StatefulProcessor):
    def __init__(self, k: int = 3) -> None:
        self.k = k

    def init(self, handle: StatefulProcessorHandle) -> None:
        self.top = handle.getListState("topK", "score double")

    def handleInputRows(self, key: Any, rows: Iterator[Any], timerValues: TimerValues) -> Iterator[Any]:
        scores = [score for (score,) in self.top.get()] + pd.concat(rows)["score"].tolist()
        kept = sorted(scores, reverse=True)[: self.k]
        self.top.put([(score,) for score in kept])
        yield pd.DataFrame({"key": key[0], "score": kept})


class WordFrequency(StatefulProcessor):
    def init(self, handle: StatefulProcessorHandle) -> None:
        self.frequencies = handle.getMapState("frequencies", "word string", "count long")

    def handleInputRows(self, key: Any, rows: Iterator[Any], timerValues: TimerValues) -> Iterator[Any]:
        for frame in rows:
            yield pd.DataFrame({"key": key[0], "word": frame["word"], "count": frame["word"].map(self.add)})

    def add(self, word: str) -> int:
        (count,) = self.frequencies.getValue((word,)) or (0,)
        self.frequencies.updateValue((word,), (count + 1,))
        return int(count) + 1


class SessionTimeout(StatefulProcessor):
    def __init__(self, timeout_ms: int = 10_000) -> None:
        self.timeout_ms = timeout_ms

    def init(self, handle: StatefulProcessorHandle) -> None:
        self.handle = handle
        self.last_seen = handle.getValueState("lastSeen", "at timestamp")

    def handleInputRows(self, key: Any, rows: Iterator[Any], timerValues: TimerValues) -> Iterator[Any]:
        for old in list(self.handle.listTimers()):
            self.handle.deleteTimer(old)
        now = timerValues.getCurrentProcessingTimeInMs()
        self.last_seen.update((datetime.fromtimestamp(now / 1000, timezone.utc),))
        self.handle.registerTimer(now + self.timeout_ms)
        for frame in rows:
            yield pd.DataFrame({"key": key[0], "result": "received:" + frame["value"]})

    def handleExpiredTimer(
        self, key: Any, timerValues: TimerValues, expiredTimerInfo: ExpiredTimerInfo
    ) -> Iterator[Any]:
        self.last_seen.clear()
        yield pd.DataFrame({"key": key, "result": "session-expired"})
