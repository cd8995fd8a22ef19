"""Runs running-count on real Spark, in Go and in Python. Prints the rows a second of each."""

import os
import statistics
import sys
from collections.abc import Callable

from pyspark.sql import DataFrame, SparkSession
from rows import RunningCount
from twsrun import GoProcessor

ROWS_IN_BATCH, KEYS, BATCHES, WARM_UP = 50_000, 1000, 7, 2
OUTPUT = "key string, count long"


def measure(spark: SparkSession, name: str, count: Callable[[DataFrame], DataFrame]) -> float:
    rows = spark.readStream.schema("key string").option("maxFilesPerTrigger", 1).parquet("events")
    query = count(rows).writeStream.format("memory").queryName(name).trigger(availableNow=True).start()
    query.awaitTermination()
    return float(statistics.median(batch["processedRowsPerSecond"] for batch in query.recentProgress[WARM_UP:BATCHES]))


def main() -> None:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    spark = SparkSession.builder.config(
        map={
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.sql.shuffle.partitions": os.cpu_count(),
            "spark.sql.streaming.stateStore.providerClass": (
                "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider"
            ),
        }
    ).getOrCreate()
    spark.sparkContext.addFile(sys.argv[1])
    events = spark.range(0, ROWS_IN_BATCH * BATCHES, numPartitions=BATCHES)
    events.selectExpr(f"concat('user-', id % {KEYS}) key").write.parquet("events")

    hosted = GoProcessor(os.path.basename(sys.argv[1]), "running-count")
    in_go = measure(spark, "go", lambda rows: hosted.apply(rows, OUTPUT))
    in_python = measure(
        spark, "python", lambda rows: rows.groupBy("key").transformWithState(RunningCount(), OUTPUT, "Append", "None")
    )
    results = [sorted(spark.table(name).collect()) for name in ("go", "python")]
    if results[0] != results[1] or len(results[0]) != KEYS * BATCHES:
        sys.exit("the results differ")
    print("rows/s", in_go, in_python)


main()
