"""Finding the one wrong element of a softmax's gradient."""
# mypy: disable-error-code="misc"

from collections.abc import Iterator
from functools import partial
from typing import Any

from command import MISMATCH, PASS, check
from measure import KERNELS, Line, Setting, expect, race, speedup

LENGTH, WRONG_ELEMENT = 1000, 617  # As in softmax.c.


def gradcheck(factor: float) -> bool:
    """Whether PyTorch passes a backward pass that scales one element by this factor."""
    import torch

    class Softmax(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, x: Any) -> Any:
            y = torch.softmax(x, 0)
            context.save_for_backward(y)
            return y

        @staticmethod
        def backward(context: Any, dy: Any) -> Any:
            (y,) = context.saved_tensors
            dx = y * (dy - dy @ y)
            dx[WRONG_ELEMENT] *= factor
            return dx

    x = torch.linspace(-1, 1, LENGTH, dtype=torch.float64, requires_grad=True)
    options = {"check_undefined_grad": False, "raise_exception": False}
    return bool(torch.autograd.gradcheck(Softmax.apply, x, **options))


def softmax(setting: Setting) -> Iterator[Line]:
    def ours(backward: str, status: int) -> Any:
        arguments = f"n={LENGTH}", "out y[n]", "x[n]=-1..1"
        words = ["--fn", "softmax", "--backward", backward, "--cases", "1"]
        words += [word for argument in arguments for word in ("--arg", argument)]
        return check(setting, KERNELS / "softmax.c", *words, status=status)

    def name_element() -> None:
        (mismatch,) = ours("wrong_backward", MISMATCH)["mismatches"]
        expect(mismatch["index"] == [WRONG_ELEMENT], "lockstep names the wrong element")

    ours("backward", PASS)
    expect(gradcheck(1) and not gradcheck(2), "gradcheck tells right from wrong")
    # The fast mode only projects the Jacobian, and so cannot name an element.
    our_time, their_time = race(name_element, partial(gradcheck, 2))
    work = f"the wrong element of a softmax's gradient, n = {LENGTH:,}"
    yield speedup(work, our_time, "PyTorch `gradcheck`", their_time, 10)
