import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from broodnet.datasets import simulate_chicks


def test_a_seed_fixes_the_chicks():
    assert simulate_chicks(1)[0].equals(simulate_chicks(1)[0])
    assert not simulate_chicks(1)[0].equals(simulate_chicks(2)[0])


def test_simulated_chicks_resemble_the_real_files(data):
    def accuracy(tables):
        rows = pd.concat(tables)
        x, y = rows.drop(columns="breeds"), rows["breeds"]
        return LinearDiscriminantAnalysis().fit(x, y).score(x, y)

    real = [pd.read_csv(data / "workflows" / f"ch6-2_{part}.csv") for part in ("train", "test")]
    for ours, theirs in zip(simulate_chicks(), real, strict=True):
        assert ours.dtypes.equals(theirs.dtypes)
        assert ours["breeds"].equals(theirs["breeds"])
    many = [table for seed in range(10) for table in simulate_chicks(seed)]
    assert abs(accuracy(many) - accuracy(real)) < 0.03
