"""Reading a picture as a viewer would: its texts, and whether any are hidden."""

from itertools import combinations
from xml.etree import ElementTree

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

HOSTILE = ["<script>alert(1)</script>", "a\"b'c&amp;", "$x^{2}$ & {0}", "</svg><!--\\N"]


def svg_texts(picture):
    root = ElementTree.fromstring(picture.svg())
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


def faults(picture):
    """The labels that overlap another, or run off the figure."""
    figure, drawn = picture.figure, []
    renderer = FigureCanvasAgg(figure).get_renderer()
    draw_text = renderer.draw_text

    def record(*arguments, mtext=None, **keywords):
        drawn.append(mtext)
        draw_text(*arguments, mtext=mtext, **keywords)

    renderer.draw_text = record
    figure.draw(renderer)
    boxes = [(t.get_text(), Text.get_window_extent(t, renderer).padded(-1.5)) for t in drawn if t]
    assert boxes
    clipped = [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4]
    return clipped + [
        (a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)
    ]


def hostile_table():
    script, quotes, dollars, closing = HOSTILE
    return {
        script: [1.0, 2, 3, 4, 5, 6, 7, 8],
        dollars: [5.0, 1, 5, 1, 1, 5, 5, 5],
        quotes: [closing, dollars, script, dollars, closing, script, script, closing],
        closing: [script, script, script, script, dollars, dollars, script, dollars],
    }
