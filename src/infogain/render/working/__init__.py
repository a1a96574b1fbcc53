"""Steps as a document in words and formulas, before it is given a format."""
