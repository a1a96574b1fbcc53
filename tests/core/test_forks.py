"""A process that is forked after Polars has run must not wait for its parent's threads."""

import multiprocessing

import numpy as np
import pytest

import infogain as ig

pytestmark = [
    pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork"),
    pytest.mark.filterwarnings("ignore:.*fork"),
]


def forked(function, *arguments):
    ig.read("example:loan")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(function, arguments).get(60)


@pytest.mark.parametrize("repeats", [1, 30_000])
@pytest.mark.parametrize("container", [list, np.array])
def test_text_with_holes(container, repeats):
    x, y = container(["a", "b", None, None] * repeats), list("pqpq") * repeats
    assert ig.information_gain(x, y) == forked(ig.information_gain, x, y) == 0.5


def test_reading_a_file_is_refused():
    with pytest.raises(RuntimeError, match="spawn"):
        forked(ig.read, "example:loan")
