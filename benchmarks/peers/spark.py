"""Spark MLlib's tree, on a local session that listens on loopback only."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.peers.trees import Grown


@contextmanager
def session(cores: int) -> Iterator[Any]:
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.master": f"local[{cores}]",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "6g",  # room to cache the binned rows between levels
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
    }
    with SparkSession.builder.config(map=settings).getOrCreate() as spark:
        yield spark


def tree(spark: Any, path: Path, depth: int, checked_on: Path) -> Grown:
    """With its default 32 bins a column. The result predicts the rows of the file `checked_on`."""
    from pyspark.ml.classification import DecisionTreeClassifier
    from pyspark.ml.feature import VectorAssembler

    def read(source: Path) -> Any:
        frame = spark.read.parquet(str(source))
        return VectorAssembler(inputCols=frame.columns[:-1], outputCol="features").transform(frame)

    # Declaring the classes spares it a pass over the labels.
    frame = read(path).withMetadata("y", {"ml_attr": {"type": "nominal", "num_vals": 2}})
    model = DecisionTreeClassifier(labelCol="y", impurity="entropy", maxDepth=depth).fit(frame)

    def predict() -> Any:
        predicted = model.transform(read(checked_on).coalesce(1)).select("prediction")
        return predicted.toArrow()["prediction"].to_numpy()

    return Grown(predict, model)
