"""The scripts that stand in for a command. Each takes a CSV file, a model file and an output."""

_READ = """
import sys, polars as pl
frame = pl.read_csv(sys.argv[1])
X, y = frame.drop("y").to_numpy(), frame["y"].to_numpy()
"""
_FIT = """
from sklearn.tree import DecisionTreeClassifier, export_text
model = DecisionTreeClassifier(criterion="entropy", max_depth={depth}).fit(X, y)
print(export_text(model))
"""
STUMP = _READ + _FIT.format(depth=1)
TREE = _READ + _FIT.format(depth=8) + "import joblib; joblib.dump(model, sys.argv[2])"
PREDICT = f"""{_READ}
import joblib
pl.DataFrame({{"y": joblib.load(sys.argv[2]).predict(X)}}).write_csv(sys.argv[3])
"""
BIN = f"""{_READ}
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess.discretize import EntropyMDL
features = [ContinuousVariable(name) for name in frame.columns[:-1]]
table = Table.from_numpy(Domain(features, DiscreteVariable("y", ["0", "1"])), X, y.astype(float))
print([EntropyMDL()(table, x).values for x in features])
"""
