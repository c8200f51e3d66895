"""Seeded properties over generated tables, and models under strain."""

import json
import pickle
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import broodnet as bn
from broodnet.estimators import estimator_of
from broodnet.loading import from_bytes, to_bytes

pytestmark = pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")

COLUMNS = [
    lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-200, 200),
    lambda rng, n: rng.standard_cauchy(n) ** 3,
    lambda rng, n: rng.choice([0, 0, 0, 0, 1, np.inf, -np.inf], n),
    lambda rng, n: rng.integers(-2, 3, n) + 2**40,
    lambda rng, n: rng.random(n) < 0.1,
    lambda rng, n: rng.choice(["a", "B", "B ", "병아리", "=1+1", "007", ""], n),
    lambda rng, n: [f"k{each}" for each in rng.zipf(1.3, n) % 200],
    lambda rng, n: pd.to_datetime(rng.integers(2 * 10**9, size=n), unit="s"),
    lambda rng, n: np.full(n, 3.5),
]


def generated(seed):
    rng = np.random.default_rng(seed)
    rows, kinds = int(rng.choice([2, 3, 7, 33, 150])), rng.integers(len(COLUMNS), size=rng.integers(1, 8))
    table = pd.DataFrame({f"col {place}": COLUMNS[kind](rng, 2 * rows) for place, kind in enumerate(kinds)})
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.1, 0.9], len(kinds)))
    labels = np.r_[0, 1, rng.zipf(2, rows - 2) % 5]
    return table[:rows], labels, table[rows:], rng


@pytest.mark.parametrize("seed", range(40))
def test_what_holds_for_any_table(seed):
    table, labels, new, rng = generated(seed)
    model = bn.Classifier(random_state=seed).fit(table, labels)
    found = model.predict_proba(new)
    assert found.shape == (len(new), len(set(labels)))
    assert (found >= 0).all()
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-9)
    rows = rng.permutation(len(new))
    np.testing.assert_array_equal(model.predict_proba(new.iloc[rows]), found[rows])
    loaded = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(loaded.predict_proba(new), found)
    assert str(loaded) == str(model)
    texts = [name for name, cells in table.items() if pd.api.types.infer_dtype(cells) == "string"]
    factors = table.astype(dict.fromkeys(texts, "category"))
    twin = bn.Classifier(random_state=seed).fit(
        factors[rng.permutation(table.columns)], pd.Categorical(labels)
    )
    np.testing.assert_array_equal(twin.predict_proba(new), found)


def test_threads_share_one_model(model, mixed):
    tables = [mixed(300, seed)[0] for seed in range(8)]
    expected, fresh = [model.predict_proba(table) for table in tables], pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(8) as pool:
        np.testing.assert_array_equal(list(pool.map(fresh.predict_proba, tables * 10)), expected * 10)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_a_tampered_file_is_refused_or_works(mixed):
    table, labels = mixed(200)
    model = bn.Classifier(random_state=0, folds=2, threshold={"sensitivity": 0.6}, class_weight="balanced")
    content = to_bytes(model.fit(table, labels).model_)
    magic, version, _, size, rest = struct.unpack_from("<8sIIQQ", content)
    rubbish = [None, -1, 0, 7, 1e300, "x", [], [1], {}, True]
    rng, refused = np.random.default_rng(0), 0
    for _ in range(600):
        document = json.loads(content[32 : 32 + size])
        spots = list(places(document["state"] | {"settings": {}}))
        node, key = spots[rng.integers(len(spots))]
        node[key] = rubbish[rng.integers(len(rubbish))]
        text = json.dumps(document).encode()
        body = text + content[32 + size :]
        try:
            prefix = struct.pack("<8sIIQQ", magic, version, zlib.crc32(body), len(text), rest)
            loaded = estimator_of(from_bytes(prefix + body).model)
            assert len(loaded.predict(table[:3])) == 3
            assert "out of fold" in str(loaded)
        except bn.BroodnetError:
            refused += 1
    assert 300 < refused < 600
