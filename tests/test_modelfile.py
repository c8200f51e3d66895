"""The model file. Files here are taken apart and put together as docs/model-file.md says."""

import copy
import json
import random
import signal
import struct
import subprocess
import sys
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import broodnet as bn

STORED = Path(__file__).parent / "stored/sequential-1.brood"
CONTENT = STORED.read_bytes()
PREFIX = struct.Struct("<8sIIQQ")
X = np.random.default_rng(0).random((6, 2, 2))
CODES = np.arange(6) % 3


def taken_apart():
    end = PREFIX.size + PREFIX.unpack_from(CONTENT)[3]
    return json.loads(CONTENT[PREFIX.size : end]), CONTENT[end:]


def assembled(document, arrays=b"", version=1):
    text = document if isinstance(document, bytes) else json.dumps(document).encode()
    return (
        PREFIX.pack(CONTENT[:8], version, zlib.crc32(text + arrays), len(text), len(arrays)) + text + arrays
    )


@pytest.fixture
def load(tmp_path):
    def from_bytes(content):
        (tmp_path / "m.brood").write_bytes(content)
        return bn.load(tmp_path / "m.brood")

    return from_bytes


def test_the_stored_file_of_format_1_predicts_what_its_bytes_say():
    values = np.frombuffer(taken_apart()[1], "<f4")
    kernel, bias, gamma, beta, mean, variance, last, last_bias, _ = np.split(
        values, np.cumsum([20, 5, 5, 5, 5, 5, 15, 3])
    )
    hidden = np.tanh(X.reshape(6, 4) @ kernel.reshape(4, 5) + bias)
    odds = np.exp(
        ((hidden - mean) / np.sqrt(variance + 0.001) * gamma + beta) @ last.reshape(5, 3) + last_bias
    )
    assert_allclose(bn.load(STORED).predict(X), odds / odds.sum(axis=1, keepdims=True), atol=1e-5)


def test_a_loaded_model_predicts_and_trains_on_identically(tmp_path):
    net = bn.load(STORED)
    net.fit(X, CODES, verbose=0)
    net.save(tmp_path / "병아리.brood")
    loaded = bn.load(tmp_path / "병아리.brood")
    assert_array_equal(loaded.predict(X), net.predict(X))
    for each in (net, loaded):
        each.fit(X, CODES, batch_size=3, verbose=0, seed=1)
    assert_array_equal(loaded.predict(X), net.predict(X))


def test_an_untrained_model_is_saved_with_its_weights(tmp_path):
    net = bn.Sequential([bn.Flatten(), bn.Dense(3, "softmax")])
    with pytest.raises(bn.InputError, match="`input_shape`"):
        net.save(tmp_path / "m.brood")
    net.build((None, 2, 2))
    net.save(tmp_path / "m.brood")
    assert_array_equal(bn.load(tmp_path / "m.brood").predict(X), net.predict(X))


def test_every_truncation_is_named(load):
    for length in [*range(1, 40), *range(40, len(CONTENT), 37), len(CONTENT) - 1]:
        with pytest.raises(bn.ModelFileError, match="truncated"):
            load(CONTENT[:length])


def without_weights():
    document, _ = taken_apart()
    document["state"] |= {"weights": [], "moments": None, "input_shape": [40_000_000]}
    return assembled(document)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a broodnet model"),
        (b"wing,tail\n1,2\n", "not a broodnet model"),
        (b"\x80\x04K\x01.", "not a broodnet model"),
        (b"PK\x03\x04", "from_keras"),
        (CONTENT.replace(b"\r\n", b"\n"), "not a broodnet model"),
        (assembled({}, version=99), "format version 99.*Upgrade"),
        (PREFIX.pack(CONTENT[:8], 1, 0, 10, 2**60), "too large"),
        (PREFIX.pack(CONTENT[:8], 1, 0, 2**29, 0), "too large"),
        (CONTENT + b"\n", "damaged"),
        (CONTENT[:-1] + bytes([CONTENT[-1] ^ 1]), "checksum"),
        (assembled({"kind": "forest", "state": {}}), "unknown kind"),
        (assembled(b"[" * 100_000), "damaged"),
        (assembled({"$array": ["float32", 2**40]}), "damaged"),
        (assembled({"$array": ["object", 1]}, bytes(8)), "damaged"),
        (without_weights(), "weights are missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(content, message, load):
    with pytest.raises(bn.ModelFileError, match=message):
        load(content)


def test_an_oversized_or_absent_file_is_refused_unread(tmp_path):
    path = tmp_path / "m.brood"
    with pytest.raises(bn.ModelFileError, match="No such file"):
        bn.load(path)
    with path.open("wb") as file:
        file.write(CONTENT)
        file.truncate(5 * 2**30)  # a hole, which takes no disk
    with pytest.raises(bn.ModelFileError, match="too large"):
        bn.load(path)


ODD_VALUES = [
    *[None, True, 0, 1, -1, 2, 0.5, 1e-50, 10**7, 2**31, 2**63, 10**400, 1e300, float("nan"), float("inf")],
    *["", "softmax", "Input", "Encoding", "Dropout", "float64", "term", "os.system"],
    *[[], {}, [[]], [10**7], [10**4, 10**4], {"$array": []}, {"$array": ["term", 1]}, {"$array": ["int32"]}],
]


def places(part):
    for key in part if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else ():
        yield part, key
        yield from places(part[key])


@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_a_mangled_file_with_a_right_checksum_is_refused_or_works(load):
    rng, worked = random.Random(0), 0
    bn.load(STORED).predict(X)
    tracemalloc.start()
    try:
        for _ in range(1000):
            document, arrays = taken_apart()
            for _ in range(rng.choice([1, 1, 2])):
                (owner, key), (other, other_key) = rng.choices(list(places(document)), k=2)
                if rng.random() < 0.2:
                    del owner[key]
                else:
                    owner[key] = copy.deepcopy(rng.choice([rng.choice(ODD_VALUES), other[other_key]]))
            try:
                net = load(assembled(document, arrays))
            except bn.ModelFileError:
                continue
            outputs = net.predict(np.ones((2, *net.network.input_shape)))
            assert outputs.shape == (2, net.network.units), document
            net.summary(print_fn=len)
            net.copy()
            worked += 1
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()
    assert 50 < worked < 700


@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_leaves_the_old_file(killed, tmp_path):
    # At the limit on file size, the kernel fails the write, or kills the process in the middle of it.
    script = f"""if True:
        import resource, signal, broodnet as bn
        net = bn.Sequential([bn.Dense(100, input_dim=100)])
        net.get_weights()
        signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
        net.save("m.brood")
    """
    (tmp_path / "m.brood").write_bytes(CONTENT)
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (tmp_path / "m.brood").read_bytes() == CONTENT
    others = [path.stat().st_size for path in tmp_path.iterdir() if path.name != "m.brood"]
    if killed:
        assert (done.returncode, others) == (-signal.SIGXFSZ, [10_000])
    else:
        assert "Can't save the model, so m.brood is as it was" in done.stderr
        assert not others


def test_the_stored_file_of_format_2_reads_units_and_months():
    model = bn.load(STORED.with_name("classifier-2.brood"))
    chances = model.predict_proba({"weight": ["60 kg", "85 kg"], "month": ["2022-11", "2020-10"]})
    assert_allclose(chances[:, 1], [0.294556, 0.375468], atol=1e-5)


def test_a_stored_keras_network_predicts_fits_again_and_is_saved_with_the_same_keys():
    model = bn.load(STORED.with_name("keras-classifier-1.brood"))
    rows = {"wing_length": [240, 258], "tail_length": [64, 67], "comb_height": [None, 32]}
    expected = [[0.920928, 0.049881, 0.029191], [0.816606, 0.013014, 0.17038]]
    assert_allclose(model.predict_proba(rows), expected, atol=1e-5)
    stored = {"configuration", "input_shape", "units", "output_activation", "weight_shapes"}
    assert set(model.network.to_dict()) == stored
    train, test = bn.simulate_chicks(1)
    assert model.fit(train, "breeds").score(test) > 0.7
