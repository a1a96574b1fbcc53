"""The best split of each column, from functions of one block of rows whose results add."""
