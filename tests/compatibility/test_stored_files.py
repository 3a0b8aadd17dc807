"""Files that a release stored open whole in every later one.

Each versionN folder was written by the release that introduced it, and is never written again.
"""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SOURCE = HERE / "kernels/scale.c"
each_version = pytest.mark.parametrize(
    "stored", sorted(HERE.glob("version*")), ids=lambda f: f.name
)


@each_version
def test_a_saved_case_replays_with_its_earlier_call(lockstep, stored):
    replay = [SOURCE, "--replay", stored / "scale.case"]
    assert lockstep.check(*replay, "-DFAULTY", status=1)["earlier_calls"] == 1
    lockstep.run("check", *replay, status=0)


@each_version
def test_a_recording_still_judges(lockstep, stored):
    sides = [SOURCE, "--ref", f"golden:{stored / 'scale.golden'}", "--cand", "scale_fast"]
    assert lockstep.check(*sides, status=0)["cases"] == 12
    lockstep.run("check", *sides, "-DFAULTY", status=1)


@each_version
def test_a_report_keeps_every_field(lockstep, stored):
    (then,) = json.loads((stored / "report.json").read_text())["checks"]
    (now,) = lockstep.report("merge", stored / "report.json", status=1)["checks"]
    assert {field: now[field] for field in then} == then
