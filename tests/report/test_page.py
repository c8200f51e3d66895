import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import broodnet as bn

VALUES = ("Zzyzx", "zzyzx", "Qaanaaq", "no#", "Person-", "7312", "7311")


class Page(HTMLParser):
    """A report's tags, the text of each section and of its pictures, and its tables' rows."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text, self.rows, self._section = set(), [], {}, {}, None
        self.feed(path.read_text("utf-8"))
        self.text = {name: " ".join(text.split()) for name, text in self.text.items()}
        self.pictures = [ElementTree.fromstring(base64.b64decode(x.split(",")[1])) for x in self.addresses]
        self.everything = " ".join([*self.text.values(), *("".join(x.itertext()) for x in self.pictures)])

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]
        if tag == "section":
            self._section = dict(attributes)["id"]
        elif tag == "tr":
            self.rows.setdefault(self._section, []).append([])
        elif tag in ("td", "th"):
            self.rows[self._section][-1].append("")

    def handle_data(self, data):
        self.text[self._section] = self.text.get(self._section, "") + data
        if self.rows.get(self._section) and self.rows[self._section][-1]:
            self.rows[self._section][-1][-1] += data.strip()


@pytest.fixture(scope="module")
def path(model, patients, tmp_path_factory):
    return bn.write_report(model, tmp_path_factory.mktemp("report") / "report.html", patients)


def test_it_starts_with_the_score_and_says_on_which_rows(model, path):
    page = Page(path)
    assert list(page.text)[1:] == [
        "score",
        "confusion",
        "curves",
        "importance",
        "mistakes",
        "columns",
        "about",
    ]
    assert f"{model.oof_.accuracy:.1%} of the rows right" in page.text["score"]
    assert f"finds {model.oof_.sensitivity:.1%}" in page.text["score"]
    for section in ("score", "confusion", "curves", "importance", "mistakes"):
        assert "490 training rows, out of fold" in page.text[section]
    assert "Seed 1." in page.text["about"] and bn.__version__ in page.text["about"]
    grid = [[int(cell) for cell in row[1:]] for row in page.rows["confusion"][2:4]]
    assert grid == model.oof_.confusion.table.tolist()


def test_it_is_self_contained_and_holds_no_data(path):
    page = Page(path)
    assert len(page.addresses) == 4 and all(each.startswith("data:image/svg+xml") for each in page.addresses)
    assert not page.tags & {"script", "link", "iframe"} and "url(" not in page.text[None]
    assert [value for value in VALUES if value in page.everything] == []


def test_mistakes_are_named_by_the_users_own_row_numbers(model, patients, tmp_path):
    page = Page(bn.write_report(model, tmp_path / "report.html", patients, include_data=True))
    header, *mistakes = page.rows["mistakes"]
    given_to_truth = np.where(patients["state"] == "ill", *model.oof_proba_.T)
    assert [int(row[0]) - 1 for row in mistakes] == np.argsort(given_to_truth, kind="stable")[:10].tolist()
    for row in mistakes:
        original = patients.iloc[int(row[0]) - 1]
        assert (row[1], row[header.index("badge")]) == (original["state"], original["badge"])
    assert "Zzyzx" in page.everything and "7312" in page.text["columns"]


def test_a_loaded_model_and_a_file_give_the_same_page(model, patients, path, tmp_path):
    model.save(tmp_path / "model.brood")
    patients.to_csv(file := tmp_path / "train.csv", index=False)
    again = bn.write_report(bn.load(tmp_path / "model.brood"), tmp_path / "report.html", file)
    assert again.read_bytes() == path.read_bytes()
    with pytest.raises(bn.InputError, match="overwrite"):
        bn.write_report(model, file, file)


def test_test_rows_are_used_and_repeats_are_pointed_out(model, patients, tmp_path):
    test = patients[10::5]
    page = Page(
        bn.write_report(model, tmp_path / "report.html", patients, test.iloc[:, :-1], y_test=test["state"])
    )
    assert f"{model.score(test):.1%} of the rows right" in page.text["test"]
    assert "100% of the test rows are training rows" in page.text["test"]
    assert list(page.text).index("test") < list(page.text).index("score")
    assert all(
        "98 test rows" in page.text[name] for name in ("confusion", "curves", "importance", "mistakes")
    )


def test_names_and_labels_stay_text(tmp_path):
    labels = ["<script>alert(1)</script>", "합격", "$\\frac$ &amp; \x01"]
    names = ['"><marquee>', "날개 {{ 7 * 7 }}"]
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 3, 120)
    table = pd.DataFrame(
        {names[0]: codes + rng.normal(size=120), names[1]: rng.choice(["<u>", "</svg>"], 120)}
    )
    table["</title><u>"] = np.array(labels)[codes]
    model = bn.Classifier(random_state=0).fit(table, "</title><u>")
    page = Page(bn.write_report(model, tmp_path / "report.html", table, include_data=True))
    assert not page.tags & {"script", "marquee", "u", "svg"}
    assert all(label in page.text["confusion"] for label in labels)
    assert all(name in page.text["columns"] for name in names)
    assert "합격" in "".join(page.pictures[1].itertext())
    assert not [part for picture in page.pictures for part in picture.iter() if "script" in part.tag]


@pytest.mark.parametrize("case", ["no usable column", "40 classes", "a class of one row", "one test class"])
def test_awkward_models_get_a_page(case, tmp_path):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(200, 3)), np.arange(200) % (40 if case == "40 classes" else 2)
    x *= case != "no usable column"
    y[0] += 2 * (case == "a class of one row")
    test = {"test": x[y == 0], "y_test": y[y == 0]} if case == "one test class" else {}
    model = bn.Classifier(random_state=0).fit(x, y)
    page = Page(bn.write_report(model, tmp_path / "report.html", x, y=y, include_data=True, **test))
    assert f"{model.oof_.accuracy:.1%} of the rows right" in page.text["score"]
    assert "any better than guessing" in page.text["score"] or case != "no usable column"
    assert not re.search(r"\b(nan|None|inf)\b", page.everything)


def test_a_stray_repeat_is_not_called_flattery(model, patients, tmp_path):
    test = patients[10:210].copy()
    test.loc[test.index[1:], "income"] += 0.003
    page = Page(bn.write_report(model, tmp_path / "report.html", patients, test))
    assert "200 test rows" in page.text["test"] and "flatter" not in page.text["test"]


def test_importances_are_those_of_the_function(model, patients, tmp_path):
    page = Page(bn.write_report(model, tmp_path / "report.html", patients, patients[10::5]))
    expected = bn.permutation_importance(model, patients[10::5])
    shown = [(row[0], row[-1]) for row in page.rows["importance"][1:]]
    assert shown == [(row.column, f"{row.importance:.3f}") for row in expected.itertuples()]


def test_subgroups_drift_and_reasons_appear_where_they_apply(tmp_path):
    train, test = (rows.replace({"sex": {"male": "<i>male"}}) for rows in bn.simulate_visits())
    model = bn.Classifier(random_state=1, epochs=3).fit(train, "admitted", groups="patient")
    page = Page(bn.write_report(model, tmp_path / "report.html", train, test, by="sex"))
    assert page.rows["subgroups"][1:] == model.evaluate(test, by="sex").subgroup_table[1:]
    assert "i" not in page.tags and [row[0] for row in page.rows["drift"][1:]] == ["age"]
    assert "median" not in page.everything
    header, worst, *_ = page.rows["mistakes"]
    why = model.contributions(test.iloc[[int(worst[0]) - 1]], worst[2]).iloc[0, :-1]
    assert (header[-1], worst[-1]) == ("Misled most by", why.idxmax())


def test_classes_come_in_the_order_of_their_levels(tmp_path):
    train, _ = bn.simulate_chicks()
    train["breeds"] = train["breeds"].astype("category").cat.reorder_categories(["c", "a", "b"])
    model = bn.Classifier(random_state=1).fit(train, "breeds")
    page = Page(bn.write_report(model, tmp_path / "report.html", train))
    assert page.rows["confusion"][1][1:] == ["c", "a", "b"]
    assert int(page.rows["confusion"][2][1]) == model.oof_.confusion.table[2, 2]
