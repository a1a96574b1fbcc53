"""The textbook tables that ship with the package, read as `example:NAME`."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Example:
    name: str
    source: str

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.csv")


_ZHOU = "Zhou, Machine Learning (西瓜书)"
_SOURCES = {
    "six_rows": "A worked example on categorical gain",
    "watermelon_2.0": f"{_ZHOU}, table 4.1",
    "watermelon_2.0_train": f"{_ZHOU}, table 4.2, training rows",
    "watermelon_2.0_validation": f"{_ZHOU}, table 4.2, validation rows",
    "watermelon_2.0a": f"{_ZHOU}, table 4.4, with missing values",
    "watermelon_3.0": f"{_ZHOU}, table 4.3",
    "watermelon_3.0a": f"{_ZHOU}, table 4.5",
    "loan": "Li, Statistical Learning Methods (统计学习方法), table 5.1",
    "weather_nominal": "Quinlan, Induction of Decision Trees (1986); Mitchell's PlayTennis",
    "weather_numeric": "Quinlan's numeric weather table, as Witten and Frank give it",
    "buys_computer": "Han, Kamber and Pei, Data Mining, 3rd ed., table 8.1",
    "restaurant": "Russell and Norvig, Artificial Intelligence, 3rd ed., figure 18.3",
}
EXAMPLES = {name: Example(name, source) for name, source in _SOURCES.items()}
