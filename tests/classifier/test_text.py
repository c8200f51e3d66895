"""Free text, dirty names and codes. The tables are simulated."""

import pickle

import numpy as np
import pandas as pd
import pytest

import broodnet as bn
from broodnet.data import file_dataset
from broodnet.model import training_data
from broodnet.text.vocabulary import Vocabulary, normalised

SCRIPTS = {
    "latin": ("abcdefghijklmnoprstu", " ", 5),
    "korean": ("가나다라마바사아자차카타파하고노도로모보", " ", 3),
    "korean without spaces": ("가나다라마바사아자차카타파하고노도로모보", "", 3),
    "chinese": ("的一是不了人我在有他这中大来上国个到说们", "", 2),
}


def reviews(n_rows, script="latin", seed=0):
    """Twelve words each, of which two tell the label."""
    letters, space, length = SCRIPTS[script]
    words = np.array(
        ["".join(each) for each in np.random.default_rng(9).choice(list(letters), (300, length))]
    )
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2, n_rows)
    chosen = np.column_stack(
        [rng.integers(20, 300, (n_rows, 10)), rng.integers(0, 10, (n_rows, 2)) + 10 * y[:, None]]
    )
    return pd.DataFrame({"review": [space.join(row) for row in words[rng.permuted(chosen, axis=1)]], "y": y})


def fit(table, **options):
    return bn.Classifier(random_state=1, **options).fit(table, "y")


@pytest.fixture(scope="module")
def model():
    return fit(reviews(600).assign(stars=lambda rows: rows.index % 5))


@pytest.fixture(scope="module")
def new():
    return reviews(200, seed=1).assign(stars=3)


@pytest.mark.parametrize("script", SCRIPTS)
def test_sentences_are_learned_from(script):
    model = fit(reviews(800, script))
    assert model.schema_.describe()[0][1] == "text"
    assert model.evaluate(reviews(300, script, seed=1)).roc_auc > 0.9


@pytest.mark.parametrize("n_copies", [1, 2, 5])
def test_the_score_on_random_labels_is_chance(n_copies):
    table = reviews(500).assign(y=np.random.default_rng(5).integers(0, 2, 500))
    assert fit(pd.concat([table] * n_copies)).oof_.roc_auc < 0.6


def test_oversampled_texts_do_not_flatter_the_score():
    table = reviews(600).assign(y=np.random.default_rng(5).random(600) < 0.2)
    assert (
        fit(pd.concat([table, table[table.y].sample(350, replace=True, random_state=0)])).oof_.roc_auc < 0.6
    )


def test_a_writers_style_does_not_leak_across_groups():
    rng = np.random.default_rng(0)
    writer = np.arange(600) // 6
    table = reviews(600).assign(review=lambda rows: rows.review + [f" pet{n}name" for n in writer])
    table["y"] = rng.integers(0, 2, 100)[writer]
    assert bn.Classifier(random_state=1).fit(table, "y", groups=writer).oof_.roc_auc < 0.62
    assert fit(table).oof_.roc_auc > 0.9


def test_a_new_job_title_is_read_by_its_words():
    rng = np.random.default_rng(0)
    parts = [
        ["Senior", "Junior", "Chief", "Acting"],
        [f"{x}land" for x in "abcdefghijklmnop"],
        ["Nurse", "Driver", "Clerk"],
    ]
    titles = pd.Series([" ".join(rng.choice(each) for each in parts) for _ in range(600)])
    model = fit(pd.DataFrame({"title": titles, "y": titles.str.contains("Nurse")}))
    assert model.predict(pd.DataFrame({"title": ["NURSE (night shift)", "Bus driver"]})).tolist() == [
        True,
        False,
    ]


def test_names_and_addresses_stay_identifiers():
    rng = np.random.default_rng(0)
    words = reviews(200).review.str.split()
    table = pd.DataFrame(
        {"name": words.str[:2].str.join(" "), "mail": words.str[:2].str.join(".") + "@example.org"}
    )
    assert fit(
        table.assign(x=rng.normal(size=200), y=rng.integers(0, 2, 200)), epochs=1
    ).schema_.required == ("x",)


def test_a_row_alone_and_a_stored_model_give_the_same(model, new, tmp_path):
    new = pd.concat(
        [new, pd.DataFrame({"review": [None, "", "x" * 50_000, "\ud800 😀"], "stars": 1}, dtype=object)]
    )
    expected = model.predict_proba(new)
    for row in (0, 200, 201, 202, 203):
        np.testing.assert_array_equal(model.predict_proba(new[row : row + 1]), expected[row : row + 1])
    assert model.predict_proba(new[:0]).shape == (0, 2)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(new), expected)
    new[:200].to_csv(tmp_path / "new.csv", index=False)
    np.testing.assert_array_equal(model.predict_proba(tmp_path / "new.csv"), expected[:200])
    np.testing.assert_allclose(model.to_keras()(model.network_inputs(new)), expected, atol=1e-5)


def test_threads_change_nothing(new):
    one, two = (fit(reviews(300), n_jobs=n).predict_proba(new) for n in (1, 2))
    np.testing.assert_array_equal(one, two)


def test_a_word_that_two_rows_share_leaves_no_trace():
    texts = [normalised(text) for text in reviews(100).review]
    known = Vocabulary.learn(texts, np.ones(100, int), 10**6)
    for n_rows, is_stored in ((2, False), (3, True)):
        found = Vocabulary.learn([*texts, "ζωή"], np.array([1] * 100 + [n_rows]), 10**6)
        assert (set(found.buckets) != set(known.buckets)) == is_stored


def test_a_file_of_long_texts_is_streamed(monkeypatch, tmp_path, new):
    monkeypatch.setattr(file_dataset, "MOST_CELLS_IN_MEMORY", 5000)
    monkeypatch.setattr(training_data, "_SAMPLE_CELLS", 0)
    monkeypatch.setattr(training_data, "_FEWEST_SAMPLED", 700)
    table = reviews(2000).sort_values("y").assign(review=lambda rows: rows.review + " the end" * 10)
    table.to_csv(tmp_path / "rows.csv", index=False)
    assert not file_dataset.FileDataset.open([tmp_path / "rows.csv"], None, False, True).fits_in_memory
    model = fit(tmp_path / "rows.csv")
    assert model.oof_.roc_auc > 0.9 and model.evaluate(new).roc_auc > 0.9


def test_text_in_time_order_and_in_an_own_network(new):
    table = reviews(600)
    assert bn.Classifier(random_state=1).fit(table, "y", time=np.arange(600)).oof_.roc_auc > 0.85
    network = bn.Sequential([bn.Dense(4, activation="tanh"), bn.Dense(2, activation="softmax")])
    assert fit(table, network=network).evaluate(new).roc_auc > 0.9


def test_the_report_credits_no_memorised_text(tmp_path):
    from broodnet.data.dataset import as_dataset
    from broodnet.report import baselines, rows

    table = reviews(500).assign(y=np.random.default_rng(5).integers(0, 2, 500))
    model = fit(table)
    bn.write_report(model, tmp_path / "report.html", table, include_data=True)
    (comparison,) = baselines.comparisons(
        model.model_, rows.training_rows(model.model_, as_dataset(table), None), None
    )
    assert comparison.linear.roc_auc < 0.58


def test_whole_numbers_become_codes_only_where_labels_jump():
    rng = np.random.default_rng(0)
    codes, place = rng.choice(np.arange(10_000, 99_999), 120, replace=False), rng.integers(0, 120, 4000)
    age = rng.integers(20, 80, 4000)
    y = rng.normal(0, 3, 120)[place] + (age - 50) / 15 + rng.normal(size=4000) > 0
    table = pd.DataFrame({"zip": codes[place], "age": age, "y": y})
    model = fit(table[:3000])
    assert [role for _, role, _ in model.schema_.describe()] == ["code", "number"]
    assert model.score(table[3000:]) > 0.88
    assert fit(table[:3000], roles={"zip": "number"}, epochs=1).schema_.describe()[0][1] == "number"
