from collections.abc import Iterator
from typing import Any

import pandas as pd
from pyspark.sql import SparkSession


def count(key: Any, frames: Iterator[Any], state: Any) -> Iterator[Any]:
    state.update((sum(map(len, frames)) + (state.get[0] if state.exists else 0),))
    yield pd.DataFrame({"user": key, "count": state.get})


rows = SparkSession.builder.getOrCreate().readStream.schema("user string, at timestamp").json("/visits")
counts = rows.groupBy("user").applyInPandasWithState(count, "user string, count long", "n long", "append", "NoTimeout")
counts.writeStream.option("checkpointLocation", "/checkpoint").start("/counts")
