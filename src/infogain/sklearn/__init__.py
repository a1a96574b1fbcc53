"""scikit-learn estimators and score functions. They take raw frames, with text and holes."""
