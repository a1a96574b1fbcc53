"""What a column adds to others: conditional gain, and picking a set of columns by it."""
