"""Growing a tree over blocks of rows, a level at a time."""
