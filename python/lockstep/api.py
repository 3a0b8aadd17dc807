"""The three functions that tests call. Further keywords are the command's options."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lockstep import library
from lockstep.live import Side, run_check
from lockstep.values.model import Unusable
from lockstep.values.write import ResultLender
from lockstep.verdict import Inconclusive, Report, conclude
from lockstep.worker.example import Example

Gradients = bool | str | Sequence[str]


def attempt(action: Callable[[], tuple[str, Report]], name: str) -> tuple[str, Report]:
    __tracebackhide__ = True
    try:
        return action()
    except Unusable as problem:
        summary = f"cannot use {name}: {problem}"
    report = {"verdict": "error", "summary": summary, "mismatches": [], "warnings": []}
    raise Inconclusive(summary, report)


def with_gradients(options: dict[str, Any], grad: Gradients) -> dict[str, Any]:
    if not grad:
        return options
    return {"backward": "autograd", "grad": None if grad is True else grad, **options}


def assert_close(expected: Any, actual: Any, **options: Any) -> Report:
    """Compares two nested values, without copying their tensors.

    Raises Mismatch or Inconclusive, or returns the report of the pass.
    """
    __tracebackhide__ = True
    lender = ResultLender()
    outcome = attempt(
        lambda: library.compare(options, lender.encode((expected, actual))), "a value"
    )
    return conclude(*outcome)


def assert_match(
    reference: Side,
    candidate: Side,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    grad: Gradients = False,
    isolate: bool = False,
    **options: Any,
) -> Report:
    """Makes one call of each side, on copies of the arguments, and compares all that it does.

    A side is a callable, or a PATH as on the command line. `grad` compares gradients too: of all
    inputs, or of those that match its patterns. With `isolate`, callables run in forked children,
    so that a crash or hang is a finding.
    """
    __tracebackhide__ = True
    if not isinstance(args, (list, tuple)):
        raise TypeError(f"args is of type {type(args).__name__}: write args=(x,) for one argument")
    keywords = with_gradients(options, grad)
    outcome = attempt(
        lambda: run_check(
            (reference, candidate), keywords, isolate, Example(tuple(args), dict(kwargs or {}))
        ),
        "the arguments",
    )
    return conclude(*outcome)


def check(
    reference: Side,
    candidate: Side,
    *args: str,
    grad: Gradients = False,
    isolate: bool = False,
    **options: Any,
) -> Report:
    """Searches for an input on which the sides differ, and shrinks it.

    Each of `args` is an --arg, such as "f32 x[m][k]=-3..3". The rest is as for assert_match().
    """
    __tracebackhide__ = True
    more = options.pop("arg", [])
    specs = [*args, *([more] if isinstance(more, str) else more)]
    keywords = with_gradients({"arg": specs, **options}, grad)
    return conclude(*run_check((reference, candidate), keywords, isolate, None))
