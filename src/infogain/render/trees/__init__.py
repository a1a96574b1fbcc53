"""A tree as text, rules, SQL, DOT or Mermaid."""
