"""torch.compile and jax.jit, which Debian 12 lacks. See docs/internals/testing.md."""

import sys
from importlib.util import find_spec

import lockstep as ls
import pytest

pytestmark = [
    pytest.mark.no_sanitize,
    pytest.mark.skipif(not find_spec("jax"), reason="needs JAX and PyTorch 2"),
    pytest.mark.filterwarnings("error::lockstep.CheckWarning"),
]
if find_spec("jax"):
    import jax
    import torch

MODEL = """
import jax, numpy, torch
def spread(x): return x.var()
compiled = torch.compile(spread, backend="eager")
def stats(x): return {"spread": x.var(), "count": len(x)}
jitted = jax.jit(stats)
"""


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drop_last(graph, _inputs):
    def run(*args):
        (y,) = graph(*args)
        return (torch.cat([y[:-1], y.new_zeros(1)]) if len(y) > 40 else y,)

    return run


@pytest.mark.parametrize("dynamic", [None, False])
def test_a_miscompile_past_the_recompile_limit_is_shrunk(dynamic):
    def twice(x):
        return x * 2

    torch.compiler.reset()
    ls.check(twice, torch.compile(twice, backend="aot_eager"), "f32 x[n]", cases=100, grad=True)
    torch.compiler.reset()
    with pytest.raises(ls.Mismatch, match="n = 41, "):
        ls.check(twice, torch.compile(twice, backend=drop_last, dynamic=dynamic), "f32 x[n]")


def test_a_function_that_dynamo_has_given_up_on_is_no_quiet_pass():
    def successor(x):
        return x + 1

    compiled = torch.compile(successor, backend=lambda *_: 1 / 0)
    with torch._dynamo.config.patch(suppress_errors=True):
        compiled(torch.ones(1))
        with pytest.raises(ls.Inconclusive, match="ran it eagerly"):
            ls.check(successor, compiled, "f32 x[n]", cases=20, strict=True)


def test_a_compiled_model_is_traced_as_compiled():
    def with_rough_gelu(graph, _inputs):
        for node in graph.graph.nodes:
            if node.target is torch.nn.functional.gelu:
                node.kwargs = {"approximate": "tanh"}
        graph.recompile()
        return graph

    model = torch.nn.Sequential(torch.nn.Linear(4, 9), torch.nn.GELU(), torch.nn.Linear(9, 2))
    compiled, x = (
        torch.compile(model, backend=with_rough_gelu),
        torch.linspace(-9, 9, 12).view(3, 4),
    )
    with pytest.raises(ls.Mismatch) as caught:
        ls.assert_match(model, compiled, args=(x,), trace=True)
    assert caught.value.report["trace"]["culprit"] == "1#1"
    assert not model[1]._forward_hooks


def test_jax_passes_when_jitted_and_a_wrong_vjp_is_caught():
    def layer(x, k):
        return {"y": jax.nn.softmax(x * k), "k": k + 1}

    ls.check(layer, jax.jit(layer), "f32 x[4]=-3..3", "i32 k=1..3", cases=30, grad=True)
    square = jax.custom_vjp(lambda x: x * x)
    square.defvjp(lambda x: (x * x, x), lambda x, gradient: (gradient * x,))
    with pytest.raises(ls.Mismatch, match="candidate's backward pass is wrong"):
        ls.check(jax.numpy.square, square, "f32 x[4]=-2..2", cases=30, grad=True)


@pytest.mark.parametrize(("eager", "compiled"), [("spread", "compiled"), ("stats", "jitted")])
def test_the_command_gives_a_function_the_tensors_of_its_jit(lockstep, eager, compiled):
    lockstep.write("m.py", MODEL)
    sides = "--ref", f"py:m.py:{eager}", "--cand", f"py:m.py:{compiled}", "--python", sys.executable
    lockstep.check(*sides, "--arg", "f32 x[5]=-3..3", "--cases", 30, status=0)
