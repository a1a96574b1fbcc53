"""Times infogain beside its peers: `python -m benchmarks --list`."""
