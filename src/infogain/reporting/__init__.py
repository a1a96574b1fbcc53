"""One self-contained page about a table, to read or to send to someone."""

from infogain.reporting.api import Report, report

__all__ = ["Report", "report"]
