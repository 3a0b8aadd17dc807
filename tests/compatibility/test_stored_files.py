"""Files that a release stored open whole in every later one.

Each versionN folder holds the files of that version of their format. They were written by the
release that introduced it, and are never written again.
"""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SOURCE = HERE / "kernels/scale.c"


def each_version_of(name):
    folders = [file.parent for file in sorted(HERE.glob(f"version*/{name}"))]
    return pytest.mark.parametrize("stored", folders, ids=lambda folder: folder.name)


@each_version_of("scale.case")
def test_a_saved_case_replays_with_its_earlier_call(lockstep, stored):
    replay = [SOURCE, "--replay", stored / "scale.case"]
    assert lockstep.check(*replay, "-DFAULTY", status=1)["earlier_calls"] == 1
    lockstep.run("check", *replay, status=0)


@each_version_of("scale.golden")
def test_a_recording_still_judges(lockstep, stored):
    sides = [SOURCE, "--ref", f"golden:{stored / 'scale.golden'}", "--cand", "scale_fast"]
    assert lockstep.check(*sides, status=0)["cases"] == 12
    lockstep.run("check", *sides, "-DFAULTY", status=1)


@each_version_of("mean.golden")
def test_a_recording_keeps_its_noise_and_its_floor(lockstep, stored):
    golden = f"--ref=golden:{stored / 'mean.golden'}"
    sides = [HERE / "kernels/mean.c", golden, "--cand=mean_reversed"]
    assert lockstep.check(*sides, "-DSCALE=1", "-DTINY=1", status=0)["noise_cases"] > 0
    lockstep.check(*sides, "-DSCALE=1.0001f", "-DTINY=1", status=1)
    lockstep.check(*sides, "-DSCALE=1", "-DTINY=2", status=0 if stored.name == "version1" else 1)


@each_version_of("report.json")
def test_a_report_keeps_every_field(lockstep, stored):
    (then,) = json.loads((stored / "report.json").read_text())["checks"]
    (now,) = lockstep.report("merge", stored / "report.json", status=1)["checks"]
    assert {field: now[field] for field in then} == then
