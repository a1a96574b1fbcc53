"""Pictures of rankings, cuts and trees. Matplotlib draws them all; Graphviz places tree nodes."""

from infogain.errors import import_extra

import_extra("matplotlib", "plot")
