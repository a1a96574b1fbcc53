"""The picture of one column of a table, whatever its kind."""

from infogain.binning import bins
from infogain.binning.mdl import MdlRule
from infogain.data.columns import NumericColumn
from infogain.data.dataset import Dataset
from infogain.plots.cuts import plot_curve
from infogain.plots.picture import Picture
from infogain.thresholds import curve_of


def plot_feature(
    dataset: Dataset, feature: str, rule: MdlRule | None, missing: str, lang: str | None,
    digits: int,
) -> Picture:  # fmt: skip
    """A numeric column's gain curve or, with a `rule`, its bins; or the classes in each value."""
    dataset = dataset.with_only(feature)
    column = dataset.column(dataset.features[0])
    if isinstance(column, NumericColumn) and rule is None:
        return plot_curve(curve_of(column, dataset.labels, dataset.summary, missing), lang, digits)
    return bins(dataset, **(vars(rule) if rule else {})).plot(lang=lang, digits=digits)
