"""Results as text: terminal, Markdown, LaTeX, HTML and export formats. No arithmetic."""
