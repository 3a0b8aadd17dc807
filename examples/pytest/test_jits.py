"""Eager functions against their compiled forms. Each has a broken twin, which must be caught.

PYTHONPATH=build/python python3 -m pytest examples/pytest
"""
# mypy: disable-error-code="misc"

import copy
from collections import OrderedDict
from typing import Any

import lockstep
import numba
import numpy as np
import pytest
import torch
from torch import Tensor, nn


def places(caught: pytest.ExceptionInfo[lockstep.Mismatch]) -> list[str]:
    return [mismatch["at"] for mismatch in caught.value.report["mismatches"]]


def summarise(x: Tensor, w: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    return torch.tanh(x @ w), {"sum": x.sum(0), "squares": (x * x).sum(0)}


def summarise_in_blocks(x: Tensor, w: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
    y, totals = summarise(x, w)
    return y, {**totals, "squares": (x[:16] * x[:16]).sum(0)}


def test_nested_outputs() -> None:
    inputs = "f32 x[m][k]=-3..3", "f32 w[k]=-3..3", "m=1..40", "k=1..8"
    lockstep.check(summarise, torch.jit.script(summarise), *inputs, cases=200)

    with pytest.raises(lockstep.Mismatch, match="m = 17") as caught:
        lockstep.check(summarise, summarise_in_blocks, *inputs, cases=200)
    assert places(caught) == ['result[1]["squares"]']


def keep_peaks(x: Any, peaks: list[float]) -> None:
    for i in range(1, len(x) - 1):
        if x[i - 1] < x[i] > x[i + 1]:
            peaks.append(x[i])


@pytest.mark.filterwarnings("ignore:.*reflected list")
def test_a_mutated_list() -> None:
    compiled = numba.njit(keep_peaks)
    signal, peaks = np.array([0.0, 2, 1, 3, 0]), [9.0]
    lockstep.assert_match(keep_peaks, compiled, args=(signal, peaks))

    with pytest.raises(lockstep.Mismatch) as caught:
        lockstep.assert_match(keep_peaks, lambda x, p: compiled(x, list(p)), args=(signal, peaks))
    assert places(caught)[0].startswith("args[1]")
    assert peaks == [9.0]


CALLS = 0


def counted(x: Tensor) -> Tensor:
    global CALLS
    CALLS += 1
    return x * 2


def test_a_global() -> None:
    x = torch.arange(3.0)
    traced = torch.jit.trace(counted, x)  # A trace keeps the arithmetic, and forgets the count.
    before = CALLS
    lockstep.assert_match(counted, lambda x: counted(x.clone()), args=(x,), globals=["CALLS"])

    with pytest.raises(lockstep.Mismatch, match="CALLS"):
        lockstep.assert_match(counted, traced, args=(x,), globals=["CALLS"])
    assert CALLS == before


def pick(table: Any, i: int) -> Any:
    return table[i]


def test_an_exception() -> None:
    table = np.arange(8.0)[:4]
    checked = numba.njit(boundscheck=True)(pick)
    lockstep.check(pick, checked, "f64 table[4]", "i64 i=-5..5", cases=200)

    with pytest.raises(lockstep.Mismatch, match="IndexError"):
        lockstep.assert_match(pick, numba.njit(pick), args=(table, 4))


class Swish(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor) -> Tensor:
        context.save_for_backward(x)
        return x * torch.sigmoid(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        (x,) = context.saved_tensors
        gate = torch.sigmoid(x)
        return gradient * gate * (1 + x * (1 - gate))


class SwishWithoutProductRule(Swish):
    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return gradient * torch.sigmoid(context.saved_tensors[0])


def test_gradients() -> None:
    silu, inputs = nn.functional.silu, "f32 x[n]=-5..5"
    lockstep.check(silu, Swish.apply, inputs, grad=True, cases=100)

    lockstep.check(silu, SwishWithoutProductRule.apply, inputs, cases=100)
    with pytest.raises(lockstep.Mismatch, match="gradient"):
        lockstep.check(silu, SwishWithoutProductRule.apply, inputs, grad=True, cases=100)


def test_a_traced_model() -> None:
    torch.manual_seed(0)
    layers = OrderedDict(up=nn.Linear(8, 16), act=nn.GELU(), down=nn.Linear(16, 4))
    model, x = nn.Sequential(layers), torch.randn(3, 8)
    ported = copy.deepcopy(model)
    lockstep.assert_match(model, ported, args=(x,), trace=True)

    ported.act = nn.GELU(approximate="tanh")
    with pytest.raises(lockstep.Mismatch) as caught:
        lockstep.assert_match(model, ported, args=(x,), trace=True)
    assert caught.value.report["trace"]["culprit"] == "act#1"
