"""Reading a rendered solution back, as a student with a calculator would."""

import math
import re
from html import unescape


def flat(text):
    """The text with its line breaks undone."""
    return " ".join(text.replace("│", " ").split())


def equations(text):
    """Each chain of equal expressions in terminal text, as a list of its sides."""
    chains = []
    for block in text.split("\n\n"):
        if re.match(r" {4,}[^{:│\n]+ = ", block) and not re.search("[{→:：]", block):
            joined = re.sub(r"\n +(?=[=+−] )", " ", block)
            chains += [line.strip().split(" = ") for line in joined.split("\n")]
    return chains


def calculate(side):
    """The value of an expression made only of figures, or None."""
    side = re.sub(r"log₂([\d.]+)", r"log₂(\1)", side).replace("log₂", "L")
    for sign, operator in {"−": "-", "×": "*", "·": "*", "²": "**2", "³": "**3"}.items():
        side = side.replace(sign, operator)
    if re.fullmatch(r"[-+*/(). \dL]+", side):
        return eval(side, {"L": lambda share: math.log2(share) if share else 0})
    return None


def results(text):
    return {chain[0]: calculate(chain[-1]) for chain in equations(text)}


def lines_that_do_not_add_up(text, digits):
    """Sides that give another figure than their result, with no note that says so."""
    wrong = []
    for name, *sides in equations(text):
        for value in filter(lambda v: v is not None, map(calculate, sides)):
            agrees = abs(value - calculate(sides[-1])) <= 0.5000001 * 10**-digits
            noted = re.findall(rf"shown give ([-\d. or]+) for {re.escape(name)}\.", flat(text))
            figures = [float(figure) for note in noted for figure in note.split(" or ")]
            if not agrees and all(abs(value - f) > 0.5000001 * 10**-digits for f in figures):
                wrong.append((name, sides, value))
    return wrong


def table_after(text, heading):
    """The cells of the first table below a heading in Markdown."""
    block = next(b for b in text[text.index(heading) :].split("\n\n") if b.startswith("|"))
    return [[c.strip(" *") for c in row.split("|")[1:-1]] for row in block.strip().split("\n")[2:]]


def long_figures(text, digits):
    """Every figure with so many decimals, in order, whatever the format."""
    return re.findall(rf"\d+\.\d{{{digits}}}(?!\d)", unescape(text))
