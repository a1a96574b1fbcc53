"""A document as HTML. Formulas are MathML, which browsers draw without scripts or a network."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

from infogain.language import language_tag
from infogain.render.values import html_text
from infogain.render.working.document import (
    Answer,
    Block,
    Bullets,
    Document,
    Equations,
    Heading,
    Line,
    Note,
    Table,
)

_WIDTH = 76
_PAGE_STYLE = (
    ":root{color-scheme:light dark}"
    "body{max-width:48rem;margin:2rem auto;padding:0 1rem;font-family:system-ui,sans-serif}"
)


def style() -> str:
    """The rules that a fragment needs. They apply only within it."""
    return (files(__package__) / "solution.css").read_text("utf-8")


def fragment(document: Document, *, top_level: int = 3, styled: bool = True) -> str:
    """The body, with sections as `<h{top_level}>`. A page with many can hold `style()` once."""
    blocks = "\n".join(_block(block, top_level) for block in document.blocks)
    rules = f"<style>{style()}</style>\n" if styled else ""
    lang = language_tag(document.lang)
    return f'{rules}<div class="infogain-solution" lang="{lang}">\n{blocks}\n</div>\n'


def page(document: Document) -> str:
    title = html_text(document.title)
    return (
        f'<!DOCTYPE html>\n<html lang="{language_tag(document.lang)}">\n<head>\n'
        '<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_PAGE_STYLE}\n{style()}</style>\n</head>\n<body>\n"
        f"<h1>{title}</h1>\n{fragment(document, top_level=2, styled=False)}</body>\n</html>\n"
    )


def _block(block: Block, top_level: int) -> str:
    match block:
        case Heading(line, level):
            tag = f"h{min(top_level + level - 1, 6)}"
            return f'<{tag} class="level-{level}">{_inline(line)}</{tag}>'
        case Bullets(lines):
            return "<ul>" + "".join(f"<li>{_inline(line)}</li>" for line in lines) + "</ul>"
        case Table():
            return _table(block)
        case Equations():
            return _equations(block)
        case Note(line):
            return f'<p class="note">{_inline(line)}</p>'
        case Answer(line):
            return f'<p class="answer">{_inline(line)}</p>'
        case _:
            return f"<p>{_inline(block.line)}</p>"


def _equations(block: Equations) -> str:
    """A grid whose terms are separate formulas, so that they wrap on a narrow screen."""
    cells = []
    for row in block.rows(_WIDTH, lambda math: math.width):
        left = _mathml(row.left.tex, displayed=True) if row.left else ""
        sign = "" if row.continued else _mathml("=")
        terms = (term for part in row.parts for term in part.parts or [part])
        right = "".join(_mathml(term.tex, displayed=True) for term in terms)
        cells.append(f'<div class="left">{left}</div><div>{sign}</div><div>{right}</div>')
    return '<div class="equations">\n' + "\n".join(cells) + "\n</div>"


def _table(table: Table) -> str:
    def cells(row: Sequence[Line], tag: str) -> str:
        pairs = zip(row, table.align, strict=True)
        return "".join(f'<{tag} class="{side}">{_inline(cell)}</{tag}>' for cell, side in pairs)

    opening = {table.marked: '<tr class="marked">'}
    body = "\n".join(
        f"{opening.get(place, '<tr>')}{cells(row, 'td')}</tr>"
        for place, row in enumerate(table.rows)
    )
    head = f"<thead><tr>{cells(table.header, 'th')}</tr></thead>"
    return f'<div class="table"><table>\n{head}\n<tbody>\n{body}\n</tbody></table></div>'


def _inline(line: Line) -> str:
    return "".join(html_text(s) if isinstance(s, str) else _mathml(s.tex) for s in line)


@lru_cache(maxsize=1024)
def _mathml(tex: str, *, displayed: bool = False) -> str:
    """The converter does not escape text, but only letters and digits of users' ever reach it."""
    from latex2mathml.converter import convert

    # Browsers put no space around a function's name, and stretch bars over a superscript.
    spaced = tex.replace(r" \log_2 ", r"\,\log_2\,").replace("_{t ", r"\limits_{t ")
    body = convert(spaced, display="block" if displayed else "inline").partition(">")[2]
    opening = '<math displaystyle="true">' if displayed else "<math>"
    return opening + body.replace("<mo>&#x0007C;", '<mo stretchy="false">&#x0007C;')
