"""Recordings, made in one folder and used in another."""

import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent / "cases"
SOURCE = """
float dot(const float *x, const %s *y, unsigned long n) {
    float part[LANES] = {0}, total = 0;
    for (unsigned long i = FIRST; i < n; i++) part[i %% LANES] += x[i] * y[i];
    for (int lane = 0; lane < LANES; lane++) total += part[lane];
    return total;
}
"""
RECORD = ["check", "dot.c", "--fn", "dot", "-DLANES=1", "-DFIRST=0", "--record", "goldens"]


@pytest.fixture
def recording(lockstep):
    lockstep.write("dot.c", SOURCE % "float")
    lockstep.run(*RECORD, "--ref-cc", "gcc -O0", status=0)
    (file,) = (lockstep.folder / "goldens").iterdir()
    return file


def elsewhere(lockstep, *args, status, y="float"):
    folder = lockstep.write("elsewhere/fast.c", SOURCE % y).parent
    shutil.copytree(lockstep.folder / "goldens", folder / "kept", dirs_exist_ok=True)
    sides = ["--ref", "golden:kept", "--cand", "dot", "--cand-cc", "clang -O2", "-DLANES=8"]
    return lockstep.text("check", "fast.c", *sides, *args, status=status, cwd=folder)


def test_a_gcc_recording_passes_a_sound_clang_build_and_fails_a_faulty_one(lockstep, recording):
    assert "rounding noise" in elsewhere(lockstep, "-DFIRST=0", status=0)
    assert "differs" in elsewhere(lockstep, "-DFIRST=1", status=1)


def test_a_changed_signature_names_the_parameter(lockstep, recording):
    assert "y was f32 * and is now f64 *" in elsewhere(lockstep, "-DFIRST=0", y="double", status=2)


def test_a_damaged_recording_is_named(lockstep, recording):
    content = bytearray(recording.read_bytes())
    content[len(content) // 2] ^= 1
    recording.write_bytes(content)
    assert recording.name in elsewhere(lockstep, "-DFIRST=0", status=2)


def test_an_interrupted_recording_leaves_the_old_one_whole(lockstep, recording):
    before = recording.read_bytes()
    with subprocess.Popen([lockstep.command, *RECORD, "--time", "600"], cwd=lockstep.folder) as run:
        time.sleep(1)
        run.send_signal(signal.SIGKILL)
    assert list(recording.parent.iterdir()) == [recording]
    assert recording.read_bytes() == before


@pytest.mark.parametrize(
    ("case", "candidate", "status"),
    [
        ("sound/noise_global_state.c", "noise_local", 0),
        ("sound/softmax_reciprocal.c", "softmax_fast", 0),
        ("sound/delta_backwards.c", "delta_backwards", 0),
        ("sound/struct_padding.c", "summarise_cleared", 0),
        ("../check/kernels/faulty/running_sum_clamps.c", "fast", 1),
        ("../check/kernels/sound/running_total.c", "fast", 0),
        ("faulty/delta_in_place.c", "delta_indexed", 1),
        ("faulty/clip_global_counter.c", "clip_branch_free", 1),
        ("faulty/softmax_overflow.c", "softmax_two_pass", 1),
    ],
)
def test_a_recording_gives_the_verdict_of_its_reference(lockstep, case, candidate, status):
    lockstep.run("check", CASES / case, "--record", "goldens", status=status)
    lockstep.run("check", CASES / case, "--ref=golden:goldens", "--cand", candidate, status=status)


def test_a_recording_tells_the_two_zeros_apart(lockstep):
    lockstep.write("inverse.c", "double inverse(double x) { return 1 / x; }")
    lockstep.run("check", "inverse.c", "--record", "goldens", status=0)
    lockstep.run("check", "inverse.c", "--ref=golden:goldens", "--cand=inverse", status=0)
