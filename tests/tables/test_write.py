import csv
import io

import numpy as np
import pandas as pd

from broodnet.tables.write import csv_text


def test_formulas_stay_text_and_plain_labels_stay_as_they_are():
    plain = ["+", "-", "-1", "+/-", "-2.5e3", "a,b", 'say "hi"', "two\nlines", "a=b", "한글"]
    live = ["=1+1", "+SUM(A1)", "-1+cmd|x", "@A1", " =A1", "\t=A1"]
    text = csv_text(pd.DataFrame({"=name": [*plain, *live, "a;=A1", None], "n": 1}))
    cells = [cell for cell, _ in csv.reader(io.StringIO(text))]
    assert cells[: len(plain) + 1] == ["'=name", *plain]
    assert all(cell.startswith("'") for cell in cells[len(plain) + 1 : -2])
    assert cells[-2:] == ["a;'=A1", ""]


def test_pandas_reads_back_the_same_frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"p": rng.normal(size=70_000), "n": np.arange(70_000), "ok": True, "c": "x y"})
    frame.loc[3, ["p", "c"]] = np.nan
    back = pd.read_csv(io.StringIO(csv_text(frame)))
    pd.testing.assert_frame_equal(back, frame, rtol=1e-14)
    assert csv_text(frame[["n", "c"]][:1], header=False) == "0,x y\n"
    assert csv_text(frame[:0]) == "p,n,ok,c\n"
