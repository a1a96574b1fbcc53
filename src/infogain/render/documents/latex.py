"""A document as LaTeX. A fragment needs the packages amsmath, array, booktabs and longtable."""

import re

from rich.cells import cell_len

from infogain.render.values import printable
from infogain.render.working.document import (
    CHINESE,
    Answer,
    Block,
    Bullets,
    Document,
    Equations,
    Heading,
    Line,
    Note,
    Table,
    plain,
)
from infogain.render.working.formulas import tex_of

# How many digits fit across the page, with some to spare.
_WIDTH = 72
_COLUMN_GAP, _LONGEST_WORD, _UNBROKEN_ROWS = 2, 26, 20
_RAGGED = {"l": r"\raggedright", "r": r"\raggedleft"}
_HEADINGS = ("section", "subsection", "subsubsection")
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}",
        "*": "{*}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}", "…": r"\ldots{}", "−": "$-$", "×": r"$\times$",
        "≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "∈": r"$\in$", "∉": r"$\notin$",
        "←": r"$\leftarrow$", "→": r"$\rightarrow$", "’": "'", "∞": r"$\infty$",
    }
)  # fmt: skip
_OTHER_ALPHABET = re.compile("[\u0370-\u052f]")


def fragment(document: Document) -> str:
    # A blank line before a display would put an empty line of text above it.
    gaps = ("\n" if isinstance(block, Equations) else "\n\n" for block in document.blocks)
    return "".join(map(str.__add__, gaps, map(_block, document.blocks))).lstrip() + "\n"


def whole(document: Document) -> str:
    body = fragment(document)
    preamble = ["% !TeX program = xelatex", r"\documentclass[11pt,a4paper]{article}"]
    if re.search(f"[{CHINESE}]", body):
        scheme = "" if document.lang == "zh" else "[scheme=plain]"
        # Fandol, the default outside Windows and macOS, lacks rare and traditional characters.
        preamble += [rf"\usepackage{scheme}{{ctex}}", _font("CJKmain", "Noto Serif CJK SC")]
    if _OTHER_ALPHABET.search(body):
        preamble += [r"\usepackage{fontspec}"]
        preamble += [_font("main", name) for name in ("DejaVu Serif", "Times New Roman")]
    preamble += [
        r"\usepackage[margin=2.2cm]{geometry}",
        r"\usepackage{amsmath,array,booktabs,longtable}",
        r"\allowdisplaybreaks",
        r"\setlength{\parindent}{0pt}",
        r"\setlength{\parskip}{0.5em}",
        r"\sloppy",
        r"\begin{document}",
        rf"{{\LARGE\bfseries {_escaped(document.title)}\par}}\medskip",
    ]
    return "\n".join([*preamble, "", body, r"\end{document}", ""])


def aligned_rows(block: Equations) -> str:
    """The inside of an `align*` or `aligned`."""
    rows = []
    for row in block.rows(_WIDTH, lambda math: math.width):
        sign = r"\quad" if row.continued else "="
        rows.append(f"{row.left.tex if row.left else ''} &{sign} {tex_of(row.parts)}".lstrip())
    return " \\\\\n".join(rows)


def _font(role: str, name: str) -> str:
    return rf"\IfFontExistsTF{{{name}}}{{\set{role}font{{{name}}}}}{{}}"


def _block(block: Block) -> str:
    match block:
        case Heading(line, level):
            return rf"\{_HEADINGS[level - 1]}*{{{_inline(line)}}}"
        case Bullets(lines):
            items = "\n".join(rf"\item {_inline(line)}" for line in lines)
            return _environment("itemize", r"\raggedright\setlength{\itemsep}{0pt}" + "\n" + items)
        case Table():
            return _table(block)
        case Equations():
            return _environment("align*", aligned_rows(block))
        case Note(line):
            return _environment("quote", rf"\small {_inline(line)}")
        case Answer(line):
            return rf"{{\raggedright\bfseries\boldmath {_inline(line)}\par}}"
        case _:
            return _inline(block.line)


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}"


def _table(table: Table) -> str:
    widths = _wrapping_widths(table)
    lines = [list(map(_inline, row, widths)) for row in (table.header, *table.rows)]
    if table.marked is not None:
        lines[table.marked + 1] = [rf"\textbf{{{cell}}}" for cell in lines[table.marked + 1]]
    header, *rows = (" & ".join(line) + r" \\" for line in lines)
    body = "\n".join([r"\toprule", header, r"\midrule", *rows, r"\bottomrule"])
    columns = "".join(
        rf">{{{_RAGGED[side]}\arraybackslash}}p{{{width / 2}em}}" if width else side
        for side, width in zip(table.align, widths, strict=True)
    )
    if len(rows) <= (_UNBROKEN_ROWS // 4 if any(widths) else _UNBROKEN_ROWS):
        return _environment("center", _environment("tabular", body, f"{{{columns}}}"))
    # A header repeated on each page would line up with its columns only on a second run.
    return _environment("longtable", body, f"{{{columns}}}")


def _wrapping_widths(table: Table) -> list[int | None]:
    """None for a column of its natural width. The widest wrap if the page is too narrow."""
    columns = zip(table.header, *table.rows, strict=True)
    widths = [max(_width(plain(cell)) for cell in column) for column in columns]
    room, limit = _WIDTH + 8 - _COLUMN_GAP * len(widths), max(widths)
    while limit > 4 and sum(min(width, limit) for width in widths) > room:
        limit -= 1
    return [limit if width > limit else None for width in widths]


def _width(text: str) -> int:
    return cell_len(printable(text)) + sum(mark.isupper() or mark in "mw%&#@" for mark in text)


def _inline(line: Line, width: int | None = None) -> str:
    longest = _LONGEST_WORD if width is None else min(width * 2 // 3, _LONGEST_WORD)
    return "".join(_escaped(s, longest) if isinstance(s, str) else f"${s.tex}$" for s in line)


def _escaped(text: str, longest_word: int = _LONGEST_WORD) -> str:
    # A long name has no spaces at which to break. `printable` has left no NUL in it.
    long_word = f"[^ {CHINESE}]{{{longest_word + 1},}}"
    breakable = re.sub(long_word, lambda word: "\0".join(word[0]), printable(text))
    escaped = re.sub("-(?=-)|,(?=,)", r"\g<0>{}", breakable.translate(_ESCAPES))
    return escaped.replace("\0", r"\allowbreak{}")
