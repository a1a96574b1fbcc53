"""A document of words, formulas and tables as text, Markdown, LaTeX, HTML or Word."""
