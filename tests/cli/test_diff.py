"""`lockstep diff` on binary tensors and folders, in files that NumPy and PyTorch write."""

import io
import json
import os
import resource
import struct
import zipfile

import numpy as np
import pytest

MIB = 1 << 20
DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sample(shape=(3, 5), dtype="f4"):
    return np.random.default_rng(1).uniform(1, 100, shape).astype(dtype)


def changed(array, index):
    array = array.copy(order="K")
    array[index] = 0
    return array


def npy_bytes(array, version=None):
    out = io.BytesIO()
    np.lib.format.write_array(out, array, version)
    return out.getvalue()


def npy_with_header(fields, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(fields)) + fields.encode() + data


def safetensors(header, data):
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def entry(dtype, shape, start, end):
    return {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}


def mismatch(lockstep, *args, **options):
    (check,) = lockstep.report("diff", *args, status=1, **options)["checks"]
    (only,) = check["mismatches"]
    return only


@pytest.mark.parametrize("dtype", DTYPES)
def test_byte_order_and_memory_order_are_storage(lockstep, dtype):
    array = sample((3, 4, 5), dtype)
    stored = np.asfortranarray(array.astype(array.dtype.newbyteorder()))
    np.save("a.npy", array)
    np.save("same.npy", stored)
    np.save("other.npy", changed(stored, (2, 0, 3)))
    lockstep.run("diff", "a.npy", "same.npy", "--exact", status=0)
    assert mismatch(lockstep, "a.npy", "other.npy")["index"] == [2, 0, 3]


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_npy_version_is_read_whatever_the_name(lockstep, version):
    np.save("a.npy", sample())
    lockstep.write("b.dat", npy_bytes(changed(sample(), (1, 2)), version))
    assert mismatch(lockstep, "a.npy", "b.dat")["index"] == [1, 2]


def test_dtypes_and_shapes_must_match(lockstep):
    np.save("a.npy", sample(dtype="f2"))
    np.save("wide.npy", sample(dtype="f2").astype("f4"))
    np.save("flat.npy", sample(dtype="f2").ravel())
    assert mismatch(lockstep, "a.npy", "wide.npy")["kind"] == "type"
    assert mismatch(lockstep, "a.npy", "flat.npy")["kind"] == "shape"
    lockstep.run("diff", "a.npy", "wide.npy", "--any-dtype", status=0)


def test_members_match_by_name_and_options_apply_to_them(lockstep):
    np.savez("a.npz", w=sample(), b=sample(4), none=np.zeros((0, 2)), n=3)
    np.savez_compressed("same.npz", n=3, none=np.zeros((0, 2)), b=sample(4), w=sample())
    np.savez("near.npz", w=sample() * 1.001, none=np.zeros((0, 2)), n=3)
    lockstep.run("diff", "a.npz", "same.npz", status=0)
    assert '"b"' in mismatch(lockstep, "a.npz", "near.npz", "--tol", "w:rtol=0.01")["message"]
    assert mismatch(lockstep, "a.npz", "near.npz", "--ignore", "b")["at"] == '["w"]'
    assert "nothing was compared" in lockstep.text(
        "diff", "a.npz", "same.npz", "--ignore", "*", status=2
    )


def test_arrays_of_strings_compare_as_text(lockstep):
    names = np.array([["a", "é"], ["long name", ""]])
    np.savez("a.npz", names=names, tag=b"v1")
    np.savez("b.npz", names=np.asfortranarray(names.astype(">U12")), tag="v2")
    assert mismatch(lockstep, "a.npz", "b.npz")["at"] == '["tag"]'


def test_safetensors_narrow_floats_mean_what_they_do_in_pytorch(lockstep):
    numbers = np.array([1, -2, 0.5, 448], "f4")
    bf16 = (numbers.view("u4") >> 16).astype("<u2").tobytes()
    header = {
        "__metadata__": {"format": "pt"},
        "e4m3": entry("F8_E4M3", [4], 0, 4),
        "e5m2": entry("F8_E5M2", [4], 4, 8),
        "bf16": entry("BF16", [4], 8, 16),
    }
    lockstep.write("a.safetensors", safetensors(header, bytes.fromhex("38c0307e 3cc0385f") + bf16))
    np.savez("b.npz", e4m3=numbers, e5m2=numbers, bf16=changed(numbers, 2))
    found = mismatch(lockstep, "a.safetensors", "b.npz", "--any-dtype")
    assert (found["at"], found["index"]) == ('["bf16"]', [2])


@pytest.mark.parametrize(
    ("dtype", "shape"), [("F8_E8M0", [2, 3]), ("F4", [3, 4]), ("F4", [4, 3]), ("F6_E2M3", [4, 2])]
)
def test_safetensors_of_newer_dtypes_compare_exactly(lockstep, dtype, shape):
    def save(name, data=b"123456", dtype=dtype, shape=shape):
        lockstep.write(name, safetensors({"w": entry(dtype, shape, 0, 6)}, data))
        return name

    lockstep.run("diff", save("a"), save("b"), status=0)
    assert mismatch(lockstep, "a", save("b", b"123457"), "--rtol", 1)["kind"] == "value"
    assert mismatch(lockstep, "a", save("b", shape=shape[::-1]))["kind"] == "shape"
    for other in ("U8", [6]), ("F6_E3M2", [4, 2]):
        assert (
            mismatch(lockstep, "a", save("b", b"123456", *other), "--any-dtype")["kind"] == "type"
        )


def test_the_first_tensor_that_differs_is_named_in_the_order_of_the_file(lockstep):
    layers = {name: sample() for name in ("embed", "layer2", "layer10", "head")}
    np.savez("a.npz", **layers)
    np.savez("b.npz", head=sample() * 9, layer10=sample() * 2, layer2=sample() + 1, embed=sample())
    text = lockstep.text("diff", "a.npz", "b.npz", status=1)
    assert '["layer2"] is the first of 3 tensors that differ' in text


def test_a_raw_dump_takes_the_shape_of_the_other_side(lockstep):
    np.save("a.npy", sample())
    sample().tofile("a.bin")
    changed(sample(), (2, 1)).tofile("b.bin")
    lockstep.run("diff", "a.npy", "a.bin", "--raw", "f32", status=0)
    assert mismatch(lockstep, "a.npy", "b.bin", "--raw", "f32")["index"] == [2, 1]
    assert mismatch(lockstep, "a.bin", "b.bin", "--raw", "f32")["index"] == [11]
    assert "whole number" in lockstep.text("diff", "a.bin", "b.bin", "--raw", "f64", status=2)
    assert "bf16" in lockstep.text("diff", "a.bin", "b.bin", "--raw", "float", status=2)


def test_unknown_binary_files_pass_only_when_identical(lockstep):
    lockstep.write("a.bin", b"\0\1\2\3")
    lockstep.write("b.bin", b"\0\1\2\4")
    assert "same bytes" in lockstep.text("diff", "a.bin", "a.bin", status=0)
    assert "--raw" in lockstep.text("diff", "a.bin", "b.bin", status=2)


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.write(data)
    return out.getvalue()


def with_flipped_bit(data, offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]


def shaped(shape):
    return npy_with_header(f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}", b"1234")


GOOD = npy_bytes(sample())
REFUSED = {
    "short.npy": (GOOD[:-6], "cut short"),
    "header.npy": (GOOD[:40], "cut short"),
    "empty.npy": (b"", "cut short"),
    "appended.npy": (GOOD + GOOD, "more follows"),
    "text.npy": (b"1.0 2.0 3.0 4.0\n", "numpy.save"),
    "future.npy": (GOOD[:6] + b"\x04" + GOOD[7:], "version 4"),
    "liar.npy": (shaped((1 << 40,)), "cut short"),
    "overflow.npy": (shaped((1 << 62, 4)), "impossibly large"),
    "negative.npy": (shaped((-1,)), "damaged"),
    "objects.npy": (npy_bytes(np.array([{}, 1], object)), "pickled"),
    "records.npy": (npy_bytes(np.zeros(2, [("a", "f4")])), "structured"),
    "dates.npy": (npy_bytes(np.zeros(2, "M8[s]")), "M8[s]"),
    "model.pt": (b"\x80\x02", "save_file"),
    "model.bin": (zipped({"archive/data.pkl": b"\x80\x02"}), "PyTorch"),
    "short.npz": (zipped({"a.npy": GOOD})[:-30], "cut short"),
    "member.npz": (zipped({"a.npy": GOOD[:-4]}), "a.npy: it is cut short"),
    "flipped.npz": (with_flipped_bit(zipped({"a.npy": GOOD}), 200), "CRC"),
    "twice.npz": (zipped({"a.npy": GOOD, "a": GOOD}), "twice"),
    "liar.safetensors": (struct.pack("<Q", 1 << 60) + b"{}", "longer than the file"),
    "short.safetensors": (safetensors({"a": entry("F32", [2], 0, 8)}, b"1234"), "cut short"),
    "shape.safetensors": (safetensors({"a": entry("F32", [2], 0, 4)}, b"1234"), "promises 8"),
    "hole.safetensors": (safetensors({"a": entry("U8", [2], 2, 4)}, b"1234"), "leave data out"),
    "dtype.safetensors": (safetensors({"a": entry("F2", [16], 0, 4)}, b"1234"), "F2"),
    "bits.safetensors": (safetensors({"a": entry("F4", [7], 0, 4)}, b"1234"), "whole number"),
    "lfs.safetensors": (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_name_and_cause(lockstep, name):
    data, cause = REFUSED[name]
    lockstep.write(name, data)
    message = lockstep.text("diff", name, name, status=2)
    assert name in message
    assert cause in message


def test_a_zip64_member_is_read(lockstep):
    np.savez("a.npz", a=sample())
    lockstep.write("b.npz", zipped({"a.npy": GOOD}))
    lockstep.run("diff", "a.npz", "b.npz", status=0)


def test_a_pipe_is_read_like_a_file(lockstep):
    np.save("a.npy", changed(sample(), (0, 1)))
    reader, writer = os.pipe()
    os.write(writer, GOOD)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        assert mismatch(lockstep, "a.npy", "/dev/stdin", stdin=pipe)["index"] == [0, 1]


def test_folders_compare_file_by_file_past_a_damaged_one(lockstep):
    for side in "ab":
        lockstep.write(f"{side}/sub/same.npy", GOOD)
        lockstep.write(f"{side}/run.log", f"side {side}\n")
        lockstep.write(f"{side}/only_{side}.json", "1")
    lockstep.write("a/.hidden", "")
    lockstep.write("a/cut.npy", GOOD)
    lockstep.write("b/cut.npy", GOOD[:-1])
    checks = lockstep.report("diff", "a", "b/", status=2)["checks"]
    assert {check["name"]: check["verdict"] for check in checks} == {
        "cut.npy": "error",
        "only_a.json": "mismatch",
        "only_b.json": "mismatch",
        "run.log": "mismatch",
        "sub/same.npy": "pass",
    }
    lockstep.run("diff", "a", "b", "--ignore", "cut.npy", "--ignore", "*.log", status=1)


def test_folders_need_files_and_a_counterpart(lockstep):
    os.mkdir("empty")
    lockstep.write("a.npy", GOOD)
    assert "no files" in lockstep.text("diff", "empty", "empty", status=2)
    assert "two files or two folders" in lockstep.text("diff", "empty", "a.npy", status=2)
    assert "absent.npy" in lockstep.text("diff", "a.npy", "absent.npy", status=2)


LAYOUTS = {
    "plain": lambda array: array,
    "swapped": lambda array: array.astype(">f4"),
    "fortran": np.asfortranarray,
}


@pytest.mark.parametrize("archive", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(1201, 7, 601), (2, 4_300_001)])
def test_large_tensors_are_compared_in_pieces(lockstep, shape, layout, archive):
    def save(name, array):
        with open(name, "wb") as file:
            (np.savez if archive else np.save)(file, array)

    array = np.arange(1, 1 + np.prod(shape), dtype="f4").reshape(shape)
    index = [length - 2 for length in shape]
    save("a", array)
    save("same", LAYOUTS[layout](array))
    save("other", LAYOUTS[layout](changed(array, tuple(index))))
    lockstep.run("diff", "same", "same", status=0)
    for reference in "a", "same":
        found = mismatch(lockstep, reference, "other", "--exact")
        assert (found["count"], found["index"]) == (1, index)
    for name in "a", "same", "other":
        os.remove(name)


def test_a_large_transposed_tensor_is_recognised(lockstep):
    array = sample((1600, 1600))
    np.save("a.npy", array)
    np.save("b.npy", array.T.copy())
    assert "transposed" in mismatch(lockstep, "a.npy", "b.npy")["message"]


def test_compressed_tensors_need_less_memory_than_their_size(lockstep):
    if lockstep.sanitized:
        pytest.skip("the sanitizer reserves far more memory than the limit")

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (64 * MIB, 64 * MIB))

    zeros = np.zeros(20 * MIB, "f4")
    np.savez_compressed("a.npz", x=zeros)
    zeros[-1] = 1
    np.savez_compressed("b.npz", x=zeros)
    found = mismatch(lockstep, "a.npz", "b.npz", preexec_fn=limit_memory)
    assert found["index"] == [zeros.size - 1]
