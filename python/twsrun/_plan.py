"""Builds the streaming DataFrame of a scenario's query."""

import sys
from datetime import timedelta
from typing import Any

from pyspark import cloudpickle
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from twsrun._host import _TIME_MODES, GoProcessor
from twsrun._processors import construct
from twsrun._wire import Message, decode


def _column(name: str) -> Column:
    return F.col(f"`{name.replace('`', '``')}`")


def _parse(lines: DataFrame, schema: str) -> DataFrame:
    return lines.select(F.from_json("value", schema, {"mode": "FAILFAST"}).alias("row")).select("row.*")


def build(lines: DataFrame, query: Message, binary: str) -> DataFrame:
    """Turns a stream of JSON rows into a stream of the query's output, as JSON."""
    rows = _parse(lines, query["input"])
    if query["time"] == "event":
        rows = rows.withWatermark(query["eventTime"], f"{query['delay']} milliseconds")
    for stage in query["stages"]:
        if stage["name"] == "dedupe":
            dedupe = rows.dropDuplicatesWithinWatermark if stage["withinWatermark"] else rows.dropDuplicates
            rows = dedupe(stage["key"])
        elif stage["name"] == "aggregate":
            rows = _aggregate(rows, stage)
        else:
            rows = _transform(rows, stage, query, binary)
    return rows.select(F.to_json(F.struct("*")).alias("value"))


def _aggregate(rows: DataFrame, stage: Message) -> DataFrame:
    key = [_column(name) for name in stage["key"]]
    measures = [F.expr(m["sql"]).alias(m["name"]) for m in stage["compute"]]
    if stage["gap"]:
        window = F.session_window(_column(stage["eventTime"]), f"{stage['gap']} milliseconds")
    elif size := stage["window"]:
        window = F.window(_column(stage["eventTime"]), f"{size} milliseconds", f"{stage['slide'] or size} milliseconds")
    else:
        return rows.groupBy(*key).agg(*measures)
    name = "session_window" if stage["gap"] else "window"
    grouped = rows.groupBy(*key, window).agg(*measures)
    return grouped.withColumns({"start": F.col(f"{name}.start"), "end": F.col(f"{name}.end")}).drop(name)


def _transform(rows: DataFrame, stage: Message, query: Message, binary: str) -> DataFrame:
    initial = None
    if stage.get("initialRows"):
        lines = rows.sparkSession.createDataFrame([(row,) for row in stage["initialRows"]], "value string")
        initial = _parse(lines.coalesce(1), stage["initial"])
    if not stage["python"]:
        params = decode(stage["params"])
        return GoProcessor(
            binary,
            stage["name"],
            params=params.asDict(True) if params else None,
            key=stage["key"],
            time=query["time"],
            event_time=stage["eventTime"],
            watermark_delay=timedelta(milliseconds=stage["delay"]),
            output_mode=query["outputMode"],
        ).apply(rows, stage["output"], initial, stage["outputEventTime"])
    processor = construct(stage)
    module = sys.modules[type(processor).__module__]
    cloudpickle.register_pickle_by_value(module)  # type: ignore[no-untyped-call]  # executors lack the file
    key = [_column(name) for name in stage["key"]]
    grouped: Any = rows.groupBy(*key)
    pandas = stage["name"].startswith("python-pandas:")
    result: DataFrame = (grouped.transformWithStateInPandas if pandas else grouped.transformWithState)(
        processor,
        stage["output"],
        query["outputMode"],
        _TIME_MODES[query["time"]],
        initial.groupBy(*key) if initial else None,
        stage["outputEventTime"],
    )
    return result
