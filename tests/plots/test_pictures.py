import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np
import pytest
from matplotlib.font_manager import fontManager

import infogain as ig
from infogain.plots import fonts
from tests.plots.looking import HOSTILE, faults, hostile_table, svg_texts
from tests.support import absent, program, shared

MELONS = "example:watermelon_3.0"


@pytest.fixture
def chinese_font():
    if fonts.lacking("密度", fonts.usual_families()):
        absent("a Chinese font")


def test_ranking_bars_are_the_gains_with_chance_and_thresholds():
    ranking = ig.rank(MELONS)
    picture = ranking.plot()
    [axes] = picture.figure.axes
    real = [score for score in ranking if not score.identifier]
    assert [bar.get_width() for bar in axes.patches] == [score.gain for score in real]
    assert list(axes.lines[0].get_xdata()) == [score.chance for score in real]
    assert {"纹理", "0.381", "0.3815", "0.126", "identifier"} <= set(svg_texts(picture))


def test_gain_curve_has_every_candidate_and_every_row():
    table = ig.read(MELONS)
    curve = ig.gain_curve(table["密度"], table["好瓜"])
    picture = curve.plot(lang="zh")
    upper, lower = picture.figure.axes
    assert upper.lines[0].get_xydata().tolist() == np.c_[curve.thresholds, curve.gains].tolist()
    dots = [x for line in lower.lines if line.get_marker() == "o" for x in line.get_xdata()]
    assert sorted(dots) == sorted(table["密度"])
    texts = svg_texts(picture)
    assert "密度：最优划分点 0.3815，信息增益 0.262" in texts
    assert "≤ 0 4 > 8 5" in " ".join(texts)


def test_a_long_curve_is_thinned_but_keeps_its_peak():
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=20_000)
    curve = ig.gain_curve(x, x + rng.normal(size=len(x)) > 2)
    picture = curve.plot()
    gains = picture.figure.axes[0].lines[0].get_ydata()
    assert len(gains) < 2100
    assert gains.max() == curve.gains.max()
    assert any("beyond the axis" in text for text in svg_texts(picture))
    assert not faults(picture)


def test_tree_shows_tests_values_and_counts():
    texts = svg_texts(ig.grow(MELONS).plot())
    assert {"纹理?", "清晰", "≤ 0.3815", "> 0.3815", "17 rows", "7 rows · 100%"} <= set(texts)
    assert not any("Drawn to depth" in text for text in texts)


def test_a_deep_tree_is_cut_and_says_so():
    tree = ig.grow({"x": np.arange(60.0), "y": np.arange(60) % 2}, algorithm="id3")
    assert "Drawn to depth 3 of 59" in " ".join(svg_texts(tree.plot(depth=3)))
    assert "of 59: stacked" in " ".join(svg_texts(tree.plot()))


@pytest.mark.parametrize(
    ("value", "shown"),
    [(-1 / 73, "-0.01369…"), (1e9 / 7, "142857142.8571…"), (1e-9 / 3, "3.3333…e-10")],
)
def test_a_long_threshold_is_cut_short_and_not_rounded(value, shown):
    tree = ig.grow({"x": [value, np.nextafter(value, np.inf)], "y": ["p", "q"]})
    assert f"≤ {shown}" in svg_texts(tree.plot())


def test_many_branches_are_pooled():
    table = {"town": [f"town {i % 40}" for i in range(400)], "y": np.arange(400) % 2}
    texts = svg_texts(ig.grow(table, algorithm="id3").plot())
    assert {"25 more branches", "250 rows"} <= set(texts)


def test_regions_are_those_of_figure_4_11():
    tree = ig.grow(MELONS, features=["密度", "含糖率"])
    picture = tree.plot_regions(MELONS, "密度", "含糖率")
    mesh = picture.figure.axes[0].collections[0]
    assert mesh.get_coordinates()[0, 1:-1, 0].tolist() == [0.3815, 0.56]
    assert mesh.get_coordinates()[1:-1, 0, 1].tolist() == [0.126, 0.2045]
    assert mesh.get_array().tolist() == [[1, 1, 1], [1, 0, 1], [1, 0, 0]]  # 是 is 0


@pytest.mark.parametrize("width", [2, 3])
def test_regions_agree_with_predict(width):
    rng = np.random.default_rng(1)
    rows = rng.normal(size=(200, width))
    labels = (rows.sum(axis=1) + rng.normal(size=200) > 0).astype(int)
    tree = ig.grow(rows, labels, algorithm="cart")
    picture = tree.plot_regions(rows, 0, 1, target=labels)
    mesh = picture.figure.axes[0].collections[0]
    centres = (mesh.get_coordinates()[1:, 1:] + mesh.get_coordinates()[:-1, :-1]).reshape(-1, 2) / 2
    points = np.c_[np.asarray(centres), np.full((len(centres), width - 2), np.nan)]
    assert (tree.summary.classes[mesh.get_array().ravel()] == tree.predict(points)).all()
    assert ("count as missing" in " ".join(svg_texts(picture))) == (width == 3)


def test_bins_are_drawn_with_their_cuts():
    binning = ig.bins(shared("uci/data/iris.arff"))
    picture = binning["petallength"].plot()
    lines = [line[0, 0] for line in picture.figure.axes[0].collections[-1].get_segments()]
    assert lines == binning["petallength"].cuts == [2.45, 4.75]
    assert "(2.45, 4.75]" in svg_texts(binning.without_rows()["petallength"].plot())


@pytest.mark.parametrize("name", ["credit-g", "soybean", "splice"])
def test_no_label_is_hidden(name):
    table = ig.read(shared(f"uci/data/{name}.arff"))
    for result in (ig.rank(table), ig.grow(table), ig.bins(table)):
        assert not faults(result.plot())


def every_picture(table, x, y, **keywords):
    tree, labels = ig.grow(table), list(table.values())[-1]
    yield ig.rank(table).plot(**keywords)
    yield ig.gain_curve(table[x], labels).plot(**keywords)
    yield ig.bins(table).plot(**keywords)
    yield tree.plot(**keywords)
    yield tree.plot_regions(table, x, y, **keywords)


def test_users_text_stays_text(tmp_path):
    for picture in every_picture(hostile_table(), HOSTILE[0], HOSTILE[2]):
        texts = " ".join(svg_texts(picture))
        assert HOSTILE[0] in texts
        assert HOSTILE[2] in texts
        assert "<script" not in picture.svg()
        picture.save(tmp_path / "a.png")


def test_long_names_and_control_characters_fit(chinese_font):
    x, y = "a very long name " * 9, "很长的名字" * 12
    table = {x: [1.5, 2, 3, 4], y: [2.5, 1, 4, 3], "W" * 90: ["\x00\n" + x] * 2 + [y] * 2}
    for picture in every_picture(table, x, y, lang="zh"):
        assert svg_texts(picture)
        assert not faults(picture)


AWKWARD_COLUMNS = {
    "dates": np.array(["2020-01-01", "2020-03-01", "2021-01-01", "2022-05-01"], "M8[D]"),
    "durations": np.array([1, 2, 30, 40], "m8[h]"),
    "infinite": np.array([-np.inf, 2, np.inf, np.inf]),
    "huge": np.array([1e308, 1.2e308, 1.6e308, 1.7e308]),
    "tiny": np.array([1e-9, 2e-9, 3e-9, 4e-9]),
    "beyond floats": np.array([2**53, 2**53, 2**53 + 1, 2**53 + 1]),
    "holes": np.array([1, np.nan, 3, 4]),
}


@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize("name", AWKWARD_COLUMNS)
def test_awkward_numbers_are_drawn(name, copies):
    x, labels = AWKWARD_COLUMNS[name].repeat(copies), np.repeat(list("ppqq"), copies)
    table = {"x": x, "constant": np.ones(len(x)), "y": labels}
    assert not faults(ig.gain_curve(x, labels).plot())
    picture = ig.grow(table).plot_regions(table, "x", "constant")
    assert not faults(picture)


def test_chinese_is_drawn_in_png_and_pdf(tmp_path, chinese_font, recwarn):
    picture = ig.grow(MELONS).plot(lang="zh")
    picture.figure.savefig(tmp_path / "own.png")
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]
    picture.save(tmp_path / "tree.pdf")
    found = subprocess.run([program("pdftotext"), tmp_path / "tree.pdf", "-"], capture_output=True)
    assert "纹理" in found.stdout.decode()
    assert not found.stderr


def test_without_a_font_only_svg_is_written(tmp_path, monkeypatch):
    bundled = [font for font in fontManager.ttflist if matplotlib.get_data_path() in font.fname]
    monkeypatch.setattr(fontManager, "ttflist", bundled)
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    picture = ig.grow(MELONS).plot()
    for name in ("tree.png", "tree.pdf"):
        with pytest.raises(ig.InputError, match="install Noto Sans CJK SC"):
            picture.save(tmp_path / name)
    assert not list(tmp_path.iterdir())
    assert "清晰" in svg_texts(picture)
    assert "Microsoft YaHei" in picture.svg()
    assert list(picture._repr_mimebundle_()[0]) == ["image/svg+xml"]
    fontManager._findfont_cached.cache_clear()


def test_a_notebook_gets_an_image_and_matplotlib_is_left_as_it_was():
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        shown, _ = ig.rank("example:weather_numeric").plot()._repr_mimebundle_()
        assert matplotlib.rcParams["font.size"] == 30
    assert shown["image/png"].startswith(b"\x89PNG")


def test_no_pyplot_no_program_and_no_noise(tmp_path):
    code = f"import infogain, sys; infogain.grow({MELONS!r}).plot().save('t.svg'); "
    code += "assert 'matplotlib.pyplot' not in sys.modules"
    env = {"PATH": "", "MPLCONFIGDIR": matplotlib.get_cachedir()}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ig.gain_curve([1.5, 1.5], ["p", "q"]).plot(), "two different values"),
        (lambda: ig.grow(MELONS).plot_regions(MELONS, "密度", "纹理"), "'纹理' is not one"),
        (lambda: ig.grow(MELONS).plot_regions(MELONS, "密度", "密度"), "two different columns"),
        (lambda: ig.grow(MELONS).plot(depth=-1), "depth must be"),
        (lambda: ig.rank(MELONS).plot().save("ranking.bmp"), "use .svg, .png or .pdf"),
    ],
)
def test_bad_requests(call, message):
    with pytest.raises(ig.InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["rank", "--top", "2"], "The best 2 of 4"),
        (["explain", "--feature", "humidity"], "humidity: the best cut is 82.5"),
        (["explain", "--feature", "outlook"], "overcast"),
        (["bin"], "Entropy bins"),
        (["tree", "--depth", "1"], "Drawn to depth 1 of 2"),
        (["tree", "--regions", "temperature,humidity"], "Decision regions"),
    ],
)
def test_commands_draw(command, tmp_path, arguments, shown):
    name, *flags = arguments
    status, out, _ = command(name, "example:weather_numeric", *flags, "-o", tmp_path / "a.svg")
    assert (status, out) == (0, "")
    assert shown in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_the_suffix_picks_the_format(command, tmp_path, suffix, start):
    assert command("tree", "example:weather_numeric", "-o", tmp_path / f"a.{suffix}")[0] == 0
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", "-o", "a.svg"], "give --feature"),
        (["tree", "--regions", "密度,含糖率"], "-o"),
        (["tree", "--regions", "密度", "-o", "a.svg"], "two columns"),
    ],
)
def test_commands_refuse_what_they_cannot_draw(command, arguments, message):
    status, _, error = command(arguments[0], MELONS, *arguments[1:])
    assert status == 2
    assert message in error


@pytest.mark.parametrize(("cut", "is_short"), [(0.25, False), (1 / 3, True)])
def test_a_shortened_threshold_is_explained(cut, is_short):
    svg = ig.grow({"x": [0, 2 * cut], "y": ["p", "q"]}).plot(lang="en").svg()
    assert ("≤ 0.3333…" in svg, "… marks" in svg) == (is_short, is_short)


def test_a_picture_outlives_changes_to_the_callers_arrays():
    x, weights = np.arange(40.0), np.full(40, 2.0)
    y = (x > 9).astype(np.uint8)
    results = [ig.bins({"x": x}, y, weights=weights), ig.gain_curve(x, y, weights=weights)]
    before = [result.plot().svg() for result in results]
    x[:], y[:], weights[:5] = -x, 0, 9
    assert [result.plot().svg() for result in results] == before


def test_threads_leave_matplotlibs_settings_alone():
    ranking, fonts_before = ig.rank("example:loan"), matplotlib.rcParams["font.family"]
    with ThreadPoolExecutor(3) as pool:
        pictures = set(pool.map(lambda _: ranking.plot().svg(), range(3)))
    assert matplotlib.rcParams["font.family"] == fonts_before
    assert pictures == {ranking.plot().svg()}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("last", "tick"), [("2026-09-01", "2025"), ("9999-12-31", "8000"), ("0001-01-01", "1000")]
)
def test_dates_of_any_span_are_drawn(last, tick):
    days = np.array(["2024-01-01", "2024-02-01", last, last], "M8[D]")
    table = {"day": days, "x": [1, 2, 3, 4], "y": list("ppqq")}
    assert tick in svg_texts(ig.gain_curve(days, table["y"]).plot())
    for picture in (ig.bins(table)["day"].plot(), ig.grow(table).plot_regions(table, "x", "day")):
        assert not faults(picture)
