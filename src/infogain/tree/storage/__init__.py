"""Saved models: strict, versioned JSON. docs/models.md describes the format."""

from infogain.tree.storage.files import load, model_text, save

__all__ = ["load", "model_text", "save"]
