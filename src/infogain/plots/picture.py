"""A finished picture, and how it is saved and shown."""

import io
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.text import Text

from infogain.errors import InputError
from infogain.files.writing import PICTURE_FORMATS, atomic_output
from infogain.plots import fonts
from infogain.plots.style import STYLE

_DPI, _NOTEBOOK_DPI, _MOST_PIXELS = 200, 192, 40e6
# Without a date the same picture gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}
_STYLING = threading.RLock()  # Matplotlib's settings belong to the whole process.


class Picture:
    """What `.plot()` returns. A notebook shows it; `figure` is the Matplotlib figure."""

    def __init__(self, draw: Callable[[Figure], None]) -> None:
        self._families = fonts.usual_families()
        self.figure = self._drawn(draw)
        missing = self._undrawable()
        if missing and (further := fonts.further_families(missing)):
            # Boxes and margins were measured for the wrong letters.
            self._families += further
            self.figure = self._drawn(draw)

    def save(self, path: str | os.PathLike[str], *, inputs: Iterable[Path] = ()) -> None:
        """Write the picture as .svg, .png or .pdf, but never over one of the `inputs`."""
        format = Path(path).suffix.lower()[1:]
        if format not in PICTURE_FORMATS:
            raise InputError(f"cannot tell the format of {path}; use .svg, .png or .pdf")
        content = self._encoded(format, _DPI)
        with atomic_output(path, inputs=inputs) as draft:
            draft.write_bytes(content)

    def svg(self) -> str:
        """The picture as SVG, in which text stays text and the viewer's fonts draw it."""
        return self._encoded("svg", _DPI).decode()

    def __repr__(self) -> str:
        return "<Picture: .save(path) writes SVG, PNG or PDF; .figure is the Matplotlib figure>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if self._undrawable():
            return {"image/svg+xml": self.svg()}, {}
        width = round(self.figure.get_figwidth() * _NOTEBOOK_DPI / 2)
        return {"image/png": self._encoded("png", _NOTEBOOK_DPI)}, {"image/png": {"width": width}}

    def _drawn(self, draw: Callable[[Figure], None]) -> Figure:
        with self._styled():
            figure = Figure()
            draw(figure)
            figure.findobj(Text)  # makes the tick labels while the style holds
        return figure

    def _encoded(self, format: str, dpi: float) -> bytes:
        if format != "svg" and (missing := self._undrawable()):
            raise fonts.no_font_error(missing)
        dpi = min(dpi, (_MOST_PIXELS / self.figure.get_size_inches().prod()) ** 0.5)
        out = io.BytesIO()
        with self._styled():
            self.figure.savefig(out, format=format, dpi=dpi, metadata=_METADATA.get(format))
        return out.getvalue()

    def _undrawable(self) -> set[str]:
        with self._styled():
            texts = "".join(text.get_text() for text in self.figure.findobj(Text))
            return fonts.lacking(texts, self._families)

    @contextmanager
    def _styled(self) -> Iterator[None]:
        # In an SVG "sans-serif" is written out as every font that a viewer may have.
        lettering = {
            "font.family": [*self._families, "sans-serif"],
            "font.sans-serif": [*fonts.LATIN[:-1], *fonts.CHINESE, fonts.LATIN[-1]],
        }
        style = matplotlib.style.context(["default", STYLE | lettering])
        with _STYLING, style, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from", UserWarning)
            yield
