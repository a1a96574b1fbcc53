"""Spark MLlib's tree, on a local session that listens on loopback only."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.data import Table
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


def tree(spark: Any, path: Path, depth: int) -> Grown:
    """With its default of 32 bins a column."""
    from pyspark.ml.classification import DecisionTreeClassifier
    from pyspark.ml.feature import VectorAssembler

    frame = spark.read.parquet(str(path))
    assemble = VectorAssembler(inputCols=frame.columns[:-1], outputCol="features").transform
    # Declaring the classes spares it a pass over the labels.
    frame = assemble(frame).withMetadata("y", {"ml_attr": {"type": "nominal", "num_vals": 2}})
    model = DecisionTreeClassifier(labelCol="y", impurity="entropy", maxDepth=depth).fit(frame)

    def predict(new: Table) -> Any:
        predicted = model.transform(assemble(spark.createDataFrame(new.polars().to_arrow())))
        return predicted.select("prediction").toArrow()["prediction"].to_numpy()

    return Grown(predict, model)
