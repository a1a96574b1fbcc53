"""A table whose names and values would be markup, if any format took them for it."""

NAMES = ["50%_of $x$ & #1", "\\input{x} ^~ {|}", "<b>粗</b> *a* [b](c)", "line\nbreak\x1b[31m"]
VALUES = ["$\\alpha$", "a|b `c`", "<script>x()</script>", "[1] -- 'q' \"r\""]
LONG = "a_very_long_name_without_any_space_" * 3
TARGET = "1. 類別 $"

TABLE = {
    NAMES[0]: [VALUES[row % 4] for row in range(12)],
    NAMES[1]: [0.1 * row / 3 if row % 5 else None for row in range(12)],
    NAMES[2]: ["- x", "+ y", "1. z"] * 4,
    NAMES[3]: [LONG, "Ελληνικά и кириллица"] * 6,
    LONG: [1e-9 * row for row in range(12)],
    TARGET: ["100%", "_no_", "100%", "}{", LONG, "_no_"] * 2,
}
