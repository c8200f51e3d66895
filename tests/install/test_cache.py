"""Compiled code is reused only if it is whole, made for this processor, and safe from other users."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from numba import types

from broodnet import SetupError
from broodnet.compiling import entry_point, kernel, require_cached
from broodnet.messages import listening

posix = pytest.mark.skipif(os.name != "posix", reason="needs owners and modes")


@kernel
def double(number):
    return 2 * number


def odd(number):
    return double(number) + 1


def even(number):
    return double(number)


def start(function=odd):
    """What a new run says as it gets the function."""
    notes = []
    with listening(notes.append):
        compiled = entry_point(function, (types.int64,), "a test")
    assert compiled(20) == {odd: 41, even: 40}[function]
    return " ".join(notes)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BROODNET_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def file(folder):
    assert start() == "broodnet is compiling a test. Later runs reuse it."
    assert start() == ""
    (only,) = folder.iterdir()
    return only


def with_a_bit_flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(len(data)),
        lambda data: with_a_bit_flipped(data, 3),
        lambda data: with_a_bit_flipped(data, 400),
    ],
    ids=["empty", "cut short", "zeros", "a bit of the seal", "a bit of the code"],
)
def test_a_damaged_file_is_compiled_again_once(file, damage):
    file.write_bytes(damage(file.read_bytes()))
    assert "compiling" in start()
    assert start() == ""


def test_a_sound_file_does_not_pass_under_another_name(file, folder):
    start(even)
    (other,) = set(folder.iterdir()) - {file}
    other.replace(file)
    assert "compiling" in start()


def test_each_processor_has_a_file_of_its_own(folder):
    def says_compiling(**environment):
        command = [sys.executable, "-c", "import broodnet.text.hashing"]
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
        return b"compiling" in done.stderr

    assert says_compiling() and says_compiling(NUMBA_CPU_NAME="generic")
    assert not says_compiling() and not says_compiling(NUMBA_CPU_NAME="generic")
    assert len(list(folder.iterdir())) == 2


@posix
def test_a_read_only_cache_is_read(file, folder, monkeypatch):
    file.chmod(0o444)
    folder.chmod(0o555)
    monkeypatch.setattr(os, "access", lambda *_: False)  # Modes don't bind the superuser.
    assert start() == ""
    assert "is writable" in start(even)
    assert list(folder.iterdir()) == [file]


@posix
@pytest.mark.parametrize("mode", [0o775, 0o757, 0o1777], ids=oct)
def test_nothing_is_loaded_from_a_folder_that_others_can_write(file, folder, mode):
    folder.chmod(mode)
    assert f"other users can write to {folder}" in start()
    folder.chmod(0o755)
    assert start() == ""


@posix
def test_a_file_that_others_can_write_is_replaced(file):
    file.chmod(0o666)
    assert "Later runs reuse it" in start()
    assert start() == ""


@posix
def test_nothing_is_loaded_from_another_users_folder(file, folder, monkeypatch):
    if os.geteuid() == 0:
        os.chown(folder, 12345, -1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert "other users can write" in start()


@posix
def test_a_generous_umask_does_not_spoil_the_cache(folder):
    earlier = os.umask(0)
    try:
        start()
    finally:
        os.umask(earlier)
    assert start() == ""


def test_a_full_disk_costs_only_the_cache(folder, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    assert "No space left" in start()
    assert list(folder.iterdir()) == []
    with pytest.raises(SetupError, match="not kept"):
        require_cached(entry_point(odd, (types.int64,)))


def test_python_cannot_call_a_kernel():
    with pytest.raises(TypeError, match="double is a kernel"):
        double(1)
