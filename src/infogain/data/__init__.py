"""The one input layer: any container or file becomes typed columns, labels and weights."""
