"""The settings norm, l2 and cosine, as the commands apply them."""

import numpy as np
import pytest

SETTINGS = ["*:norm=1e-2", "*:l2=1e-2", "*:cosine=0.9999"]


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_tensor_that_is_read_in_pieces_is_judged_whole(lockstep, setting):
    reference = np.full(2_200_000, 1e-3, np.float32)
    reference[-1] = 100
    np.save(lockstep.folder / "a.npy", reference)
    for error, status in [(0.5, 0), (5, 1)]:
        candidate = reference.copy()
        candidate[7] += error
        np.save(lockstep.folder / "b.npy", candidate)
        text = lockstep.text("diff", "a.npy", "b.npy", "--tol", setting, status=status)
    assert "[7]" in text


@pytest.mark.parametrize("setting", SETTINGS)
def test_each_column_of_a_table_is_a_tensor(lockstep, setting):
    lockstep.write("a.csv", "time,loss\n9000.5,2.0\n9001.5,0.001\n")
    lockstep.write("near.csv", "time,loss\n9000.5,2.0\n9001.5,0.01\n")
    lockstep.write("far.csv", "time,loss\n9000.5,2.0\n9001.5,0.5\n")
    lockstep.run("diff", "a.csv", "near.csv", "--tol", setting, status=0)
    assert "loss" in lockstep.text("diff", "a.csv", "far.csv", "--tol", setting, status=1)


@pytest.mark.parametrize("setting", SETTINGS)
def test_json_lists_are_tensors_but_lend_a_record_nothing(lockstep, setting):
    lockstep.write("a.json", '[[900.5], [0.001], {"loss": 1.5}]')
    lockstep.write("near.json", '[[900.5], [0.9], {"loss": 1.5}]')
    lockstep.write("far.json", '[[900.5], [0.001], {"loss": 2.5}]')
    lockstep.run("diff", "a.json", "near.json", "--tol", setting, status=0)
    assert "loss" in lockstep.text("diff", "a.json", "far.json", "--tol", setting, status=1)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_check_gates_a_coarse_candidate(lockstep, setting):
    lockstep.write(
        "k.c",
        """// lockstep: --ref ref --cand cand --arg 'x[8]=-1..1' --arg 'out y[9]' --cases 100
void ref(float *y, const float *x) { for (int i = 0; i < 8; i++) y[i] = x[i]; y[8] = 1; }
void cand(float *y, const float *x) {
    for (int i = 0; i < 8; i++) y[i] = (float)(int)(x[i] * STEPS) / STEPS;
    y[8] = 1;
}""",
    )
    lockstep.check("k.c", "-DSTEPS=1000", "--tol", setting, status=0)
    lockstep.check("k.c", "-DSTEPS=10", "--tol", setting, status=1)
