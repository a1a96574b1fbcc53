"""The largest inputs that are accepted. docs/limits.md explains each."""

MAX_CLASSES = 10_000
# Of a growing tree's nodes, their counts, or its rows as missing values repeat them.
MAX_TREE_ARRAY_BYTES = 2**32
# Of a categorical column in a table that is streamed or on a cluster.
MAX_STREAMED_VALUES = 100_000
# Of a saved model.
MAX_MODEL_BYTES = 2**29
MAX_MODEL_NESTING = 16

# Files. Frames and arrays are already in memory, and have no such limits.
MAX_COLUMNS = 100_000
MAX_CELL_BYTES = 2**20
MAX_LINE_BYTES = 2**26
# A column with more different words than this is not searched for variants of their spelling.
MAX_SPELLINGS = 50_000
# A gzip file or a workbook may always expand to the floor; past it, to this multiple of its size.
MAX_EXPANSION = 500
EXPANSION_FLOOR_BYTES = 2**27
