"""The library against NumPy: it reads back what we write, and agrees on what is close."""

import ctypes
import json

import numpy as np
import pytest

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]


def convert(library_file, source, target):
    """Reads a file with the library and writes it under another name. Gives the status."""
    library = ctypes.CDLL(library_file)
    value = ctypes.c_void_p()
    status = library.ls_read_file(ctypes.byref(value), source.encode(), None, None)
    status = status or library.ls_write_file(value, target.encode(), None)
    library.ls_value_free(value)
    return status


@pytest.fixture
def rewrite(lockstep, monkeypatch):
    monkeypatch.chdir(lockstep.folder)
    library = lockstep.build / "liblockstep.so"
    if lockstep.sanitized:
        pytest.skip("Python cannot load a sanitized library")

    def run(source, target):
        assert convert(str(library), source, target) == 0
        return target

    return run


def random_bits(dtype, shape):
    rng = np.random.default_rng(5)
    if dtype == "?":
        return np.asarray(rng.random(shape) < 0.5)
    size = np.dtype(dtype).itemsize * int(np.prod(shape))
    return np.frombuffer(rng.bytes(size), dtype).reshape(shape)


def assert_same_bits(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes()


@pytest.mark.parametrize("shape", [(), (0, 3), (7,), (3, 1, 4, 5)])
def test_numpy_reads_back_our_npy_and_npz_bit_for_bit(rewrite, shape):
    arrays = {f"é/{dtype}": random_bits(dtype, shape) for dtype in DTYPES}
    np.savez_compressed("in.npz", **{name: a.copy(order="F") for name, a in arrays.items()})
    with np.load(rewrite("in.npz", "new/out.npz")) as written:
        assert list(written) == list(arrays)
        for name, array in arrays.items():
            assert_same_bits(written[name], array)
    for array in arrays.values():
        np.save("in.npy", array.byteswap().view(array.dtype.newbyteorder()))
        assert_same_bits(np.load(rewrite("in.npy", "out.npy")), array)


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype[0] != "c"])
def test_python_reads_back_our_json_of_a_tensor(rewrite, dtype):
    array = random_bits(dtype, (20, 50))
    np.save("in.npy", array)
    with open(rewrite("in.npy", "out.json")) as file:
        np.testing.assert_array_equal(np.array(json.load(file), dtype), array)


def test_python_reads_back_our_json_of_a_tree(rewrite, lockstep):
    tree = {
        "ints": [-(2**63), 2**64 - 1],
        "floats": [1.0, -0.0, 0.1 + 0.2, 5e-324, 1e22, float("inf"), float("nan")],
        'é "/\n': ["a\0b", "\U0001f600", None, True, {}, []],
    }
    lockstep.write("in.json", json.dumps(tree))
    with open(rewrite("in.json", "out.json"), encoding="utf-8") as file:
        assert repr(json.load(file)) == repr(tree)


def pairs_near_the_edge(rng, dtype, rtol, atol, count):
    """Candidates within a few ULP of the furthest that passes, and some special values."""
    reference = (rng.choice([-1, 1], count) * 10 ** rng.uniform(-4, 4, count)).astype(dtype)
    allowed = atol + rtol * np.abs(reference.astype("f8"))
    candidate = (reference + rng.choice([-1, 1], count) * allowed).astype(dtype)
    for _ in range(2):
        towards = rng.choice([-np.inf, np.inf], count).astype(dtype)
        candidate = np.where(rng.random(count) < 0.5, np.nextafter(candidate, towards), candidate)
    specials = np.array([0, -0.0, np.nan, np.inf, -np.inf, np.finfo(dtype).max], dtype)
    return (
        np.concatenate([reference, np.repeat(specials, len(specials))]),
        np.concatenate([candidate, np.tile(specials, len(specials))]),
    )


def numpy_accepts(reference, candidate, rtol, atol):
    actual, desired = np.array([candidate]), np.array([reference])
    try:
        np.testing.assert_allclose(actual, desired, rtol, atol, verbose=False)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize(("rtol", "atol"), [(1e-6, 1e-8), (1e-2, 0), (0, 1e-3)])
def test_the_verdict_agrees_with_assert_allclose_at_the_edge(lockstep, dtype, rtol, atol):
    rng = np.random.default_rng(2024)
    reference, candidate = pairs_near_the_edge(rng, dtype, rtol, atol, 1000)
    accepted = np.array([numpy_accepts(*pair, rtol, atol) for pair in zip(reference, candidate)])
    assert 100 < accepted.sum() < accepted.size - 100
    for name, array in ("a.npz", reference), ("b.npz", candidate):
        np.savez(lockstep.folder / name, accepted=array[accepted], refused=array[~accepted])
    report = lockstep.report("diff", "a.npz", "b.npz", "--rtol", rtol, "--atol", atol, status=1)
    found = [(each["at"], each["count"]) for each in report["checks"][0]["mismatches"]]
    assert found == [('["refused"]', np.sum(~accepted))]
