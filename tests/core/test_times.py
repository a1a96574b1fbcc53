import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import infogain as ig
from infogain.data.scales import count_below
from infogain.files.durations import duration_text, parse_duration

LABELS = list("ppppqqqq")
NANOSECONDS = {"D": 86_400 * 10**9, "s": 10**9, "us": 1000, "ns": 1}
counts = st.lists(
    st.sampled_from([0, 1, 1000, 86_400, 10**6, 10**9]) | st.integers(-(10**9), 10**9)
)


@settings(derandomize=True, max_examples=300)
@given(
    counts, counts, *[st.sampled_from(list(NANOSECONDS))] * 2, st.sampled_from("Mm"), st.booleans()
)
def test_times_of_two_units_compare_exactly(cuts, values, cut_unit, unit, kind, inclusive):
    ascending = np.array(sorted(cuts), np.int64).view(f"{kind}8[{cut_unit}]")
    times = np.array(values, np.int64).view(f"{kind}8[{unit}]")
    expected = [
        sum(cut * NANOSECONDS[cut_unit] < value * NANOSECONDS[unit] + inclusive for cut in cuts)
        for value in values
    ]
    assert count_below(ascending, times, inclusive=inclusive).tolist() == expected


def test_a_far_date_meets_nanoseconds():
    ends = np.array([f"2024-0{month}-01" for month in (1, 2, 3, 4)] + ["9999-12-31"] * 4, "M8[us]")
    tree = ig.grow({"end": ends, "y": LABELS})
    assert tree.predict({"end": ends[:4].astype("M8[ns]")}).tolist() == LABELS[:4]

    table = {"day": pd.date_range("2024-01-01", periods=8, unit="ns"), "y": LABELS}
    far = [dt.date(1500, 1, 1), dt.date(9999, 12, 31)]
    assert ig.grow(table).predict({"day": far}).tolist() == ["p", "q"]
    assert ig.bins(table)["day"].codes_of(far).tolist() == [0, 1]
    with pytest.raises(ig.InputError, match="leaves every row on one side"):
        ig.explain(table, feature="day", threshold="2608-07-25")  # wraps round to 2024-01-05


def test_a_list_mixes_far_dates_and_nanoseconds():
    near = list(pd.date_range("2024-01-01", periods=4, unit="ns"))
    far = [dt.datetime(9999, 12, 31)] * 4
    assert ig.best_split(near + far, LABELS).threshold == np.datetime64("6012-01-02")
    with pytest.raises(ig.InputError, match="too many years"):
        ig.best_split([day + pd.Timedelta(1, "ns") for day in near] + far, LABELS)


@pytest.mark.parametrize(
    ("count", "unit", "text"),
    [
        (0, "ns", "00:00"),
        (210, "m", "03:30"),
        (201_500, "ms", "00:03:21.5"),
        (1, "ns", "00:00:00.000000001"),
        (3, "D", "3 days"),
        (39, "h", "1 day 15:00"),
        (-39, "h", "-1 day 15:00"),
        (-10, "s", "-00:00:10"),
    ],
)
def test_durations_read_as_a_clock_does(count, unit, text):
    span = np.timedelta64(count, unit)
    assert duration_text(span) == text
    assert parse_duration(text) == span


@settings(derandomize=True)
@given(st.timedeltas(dt.timedelta(-100_000), dt.timedelta(100_000)))
def test_durations_are_read_as_python_and_pandas_write_them(span):
    exact = np.timedelta64(span)
    for text in (str(span), str(pd.Timedelta(span)), duration_text(exact)):
        assert parse_duration(text) == exact


def test_times_of_day_are_shown_and_asked_for_as_such():
    table = {"at": [dt.time(hour) for hour in range(8)], "y": LABELS}
    assert "at ≤ 03:30" in ig.grow(table).export("rules", lang="en")
    for format in ("table", "csv", "json"):
        assert "03:30" in ig.rank(table).render(format)
    assert "01:30" in str(ig.explain(table, feature="at", threshold="01:30"))


@pytest.mark.parametrize("name", ["x", " x "])
@pytest.mark.parametrize(
    "cells",
    [
        [dt.time(hour) for hour in range(8)],
        pd.to_timedelta(np.arange(8) * 13 - 50, unit="h"),
        pd.to_timedelta(np.arange(8), unit="D"),
        pd.PeriodIndex(["2024-01"] * 4 + ["2024-02"] * 4, freq="M"),
    ],
)
def test_a_tree_grown_on_a_frame_reads_the_frames_csv(tmp_path, name, cells):
    frame = pd.DataFrame({name: cells, "y": LABELS})
    frame.to_csv(tmp_path / "table.csv", index=False)
    assert ig.grow(frame).predict(tmp_path / "table.csv").tolist() == LABELS


@pytest.mark.parametrize("cells", [["1 day", "2 days", "3", "4"], ["0.5", "0", "1:05", "1:30"]])
def test_numbers_and_durations_do_not_mix(cells):
    with pytest.raises(ig.InputError, match=r"cannot be numeric: it holds .* and "):
        ig.best_split(cells, list("ppqq"))
    with pytest.raises(ig.InputError, match="cannot be numeric"):
        ig.grow({"x": [1, 2, 30, 40], "y": list("ppqq")}).predict({"x": cells})
