"""Draw the README's pictures: python scripts/make_pictures.py"""

from pathlib import Path

from PIL import Image

import infogain as ig

FOLDER = Path(__file__).parents[1] / "docs" / "images"
# For each language, a textbook table and one of its numeric columns.
TABLES = {"en": ("example:weather_numeric", "humidity"), "zh": ("example:watermelon_3.0", "密度")}


def save_small(picture, name):
    """As PNG, so that no reader needs the fonts; flat colours lose nothing to a palette."""
    path = FOLDER / f"{name}.png"
    picture.save(path)
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    small.save(path, optimize=True)


def main():
    FOLDER.mkdir(exist_ok=True)
    for lang, (source, feature) in TABLES.items():
        table = ig.read(source)
        curve = ig.gain_curve(table[feature], table[table.columns[-1]])
        save_small(curve.plot(lang=lang), f"gain-curve-{lang}")
        save_small(ig.grow(table).plot(lang=lang), f"tree-{lang}")


if __name__ == "__main__":
    main()
