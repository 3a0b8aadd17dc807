"""Verdicts at the edge of the tolerance are NumPy's, element by element.

For real dtypes that holds to the last float. NumPy's modulus of a complex number depends on the CPU
in its last bits, and so does its own edge.
"""

import numpy as np
import pytest

COUNT = 5003
TOLERANCES = [(1e-6, 1e-8), (1e-3, 1e-5), (0.3, 0.0), (0.0, 0.1), (1.3e-2, 7e-3)]
COMPLEX_MARGIN = 8  # In epsilons, relative to the bound.


def pairs_at_the_edge(dtype, rtol, atol):
    """Pairs whose gap is the bound, give or take two floats; if complex, also a few roundings."""
    rng = np.random.default_rng(7)
    part = np.finfo(dtype).dtype
    reference = rng.standard_normal(COUNT) * 10 ** rng.uniform(-7, 3, COUNT)
    direction = rng.choice([-1, 1], COUNT)
    if np.issubdtype(dtype, np.complexfloating):
        reference = reference * np.exp(2j * np.pi * rng.random(COUNT))
        stretch = 1 + rng.uniform(-4, 4, COUNT) * COMPLEX_MARGIN * np.finfo(dtype).eps
        direction = stretch * np.exp(2j * np.pi * rng.random(COUNT))
    reference = reference.astype(dtype)
    bound = atol + rtol * np.abs(reference.astype(complex))
    candidate = (reference + direction * bound).astype(dtype).view(part)
    for _ in range(2):
        nudge = rng.choice([-1, 0, 1], candidate.size)
        moved = np.nextafter(candidate, np.copysign(np.inf, nudge).astype(part))
        candidate = np.where(nudge == 0, candidate, moved)
    return reference, candidate.view(dtype)


def without_close_calls(reference, candidate, rtol, atol):
    """The pairs whose verdict no rounding of a modulus could change."""
    wide = reference.astype(np.clongdouble)
    share_of_bound = np.abs(candidate - wide) / (atol + rtol * np.abs(wide))
    clear = np.abs(share_of_bound - 1) > COMPLEX_MARGIN * np.finfo(reference.dtype).eps
    return reference[clear], candidate[clear]


@pytest.mark.parametrize(("rtol", "atol"), TOLERANCES)
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "complex64", "complex128"])
def test_verdicts_are_those_of_assert_allclose(lockstep, tmp_path, dtype, rtol, atol):
    reference, candidate = pairs_at_the_edge(np.dtype(dtype), rtol, atol)
    if np.iscomplexobj(reference):
        reference, candidate = without_close_calls(reference, candidate, rtol, atol)
    close = np.isclose(candidate, reference, rtol=rtol, atol=atol)
    np.testing.assert_allclose(candidate[close], reference[close], rtol=rtol, atol=atol)
    assert min(close.sum(), (~close).sum()) > COUNT / 20
    np.savez(tmp_path / "ref.npz", close=reference[close], far=reference[~close])
    np.savez(tmp_path / "cand.npz", close=candidate[close], far=candidate[~close])

    options = ("--rtol", rtol, "--atol", atol)
    (check,) = lockstep.report("diff", "ref.npz", "cand.npz", *options, status=1)["checks"]
    found = [(mismatch["at"], mismatch["count"]) for mismatch in check["mismatches"]]
    assert found == [('["far"]', (~close).sum())]
