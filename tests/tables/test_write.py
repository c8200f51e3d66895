import csv
import io

import numpy as np
import pandas as pd

from broodnet.tables.write import write_csv


def test_formulas_stay_text_and_plain_labels_stay_as_they_are():
    plain = ["+", "-", "-1", "+/-", "-2.5e3", "a,b", 'say "hi"', "two\nlines", "a=b", "한글"]
    live = ["=1+1", "+SUM(A1)", "-1+cmd|x", "@A1", " =A1", "\t=A1"]
    stream = io.StringIO()
    write_csv(pd.DataFrame({"=name": [*plain, *live, "a;=A1", None]}), stream)
    cells = [cell for (cell,) in csv.reader(io.StringIO(stream.getvalue()))]
    assert cells[: len(plain) + 1] == ["'=name", *plain]
    assert all(cell.startswith("'") for cell in cells[len(plain) + 1 : -2])
    assert cells[-2:] == ["a;'=A1", ""]


def test_pandas_reads_back_the_same_frame(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"p": rng.normal(size=70_000), "n": np.arange(70_000), "ok": True, "c": "x y"})
    frame.loc[3, ["p", "c"]] = np.nan
    write_csv(frame, tmp_path / "out.csv.gz")
    back = pd.read_csv(tmp_path / "out.csv.gz")
    pd.testing.assert_frame_equal(back, frame, rtol=1e-14)
    write_csv(frame[["n", "c"]][:1], stream := io.StringIO(), header=False)
    assert stream.getvalue() == "0,x y\n"
