"""Building HTML so that text is escaped unless it is known to be markup."""

import html
import re
from collections.abc import Iterable

from infogain.arrays import Array
from infogain.plots.picture import Picture
from infogain.plots.style import ClassGroups
from infogain.render.values import html_text

_GROUP_ID = re.compile(r'<g id="[^"]*"')


class Markup(str):
    """HTML, as opposed to text."""


def tag(name: str, /, *content: str, **attributes: object) -> Markup:
    """An element. `class_` is class and `data_x` is data-x; None and False leave one out."""
    opening = name
    for key, value in attributes.items():
        if value is not None and value is not False:
            opening += " " + key.rstrip("_").replace("_", "-")
            opening += "" if value is True else f'="{html.escape(str(value))}"'
    return Markup(f"<{opening}>" if name == "input" else f"<{opening}>{joined(content)}</{name}>")


def joined(parts: Iterable[str]) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else html_text(part) for part in parts))


def notes(lines: Iterable[str]) -> Markup:
    return joined(tag("p", line, class_="remark") for line in lines)


def table(header: Iterable[Markup], rows: Iterable[Markup], **attributes: object) -> Markup:
    """A table that scrolls by itself on a narrow screen."""
    whole = tag("table", tag("thead", tag("tr", *header)), tag("tbody", *rows), **attributes)
    return tag("div", whole, class_="scrolls")


def drawing(picture: Picture, label: str) -> Markup:
    """A picture as inline SVG, without the names that every Matplotlib figure repeats."""
    svg = _GROUP_ID.sub("<g", "<svg" + picture.svg().partition("<svg")[2])
    return tag("div", Markup(svg), class_="drawing", role="img", aria_label=label)


def swatch(colour: str) -> Markup:
    return tag("i", class_="swatch", style=f"background:{colour}")


def share_bar(counts: Array, groups: ClassGroups) -> Markup:
    """The classes' shares of some rows."""
    shares = groups.pooled(counts) / (counts.sum() or 1)
    parts = (
        tag("i", style=f"width:{share:.1%};background:{colour}")
        for share, colour in zip(shares, groups.colours, strict=True)
        if share
    )
    return tag("span", *parts, class_="shares")
