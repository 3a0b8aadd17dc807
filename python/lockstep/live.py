"""Checks whose sides are objects of this process."""

import ctypes
import faulthandler
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np

from lockstep import library
from lockstep.values.tensors import from_torch
from lockstep.verdict import Report
from lockstep.worker.call import Caller, Message
from lockstep.worker.example import Example
from lockstep.worker.forms import FORMS, evident_form, usual_form
from lockstep.worker.function import Function
from lockstep.worker.load import set_up
from lockstep.worker.loans import widen
from lockstep.worker.reach import Reach
from lockstep.worker.serve import Conversation, Greeted, serve
from lockstep.worker.surroundings import Surroundings

Side = Callable[..., Any] | str | os.PathLike[str]
PR_SET_PDEATHSIG = 1


class Escape:
    """Carries an exception, such as KeyboardInterrupt, past the C library and out of the check."""

    def __init__(self) -> None:
        self.problem: BaseException | None = None
        self.can_raise = False

    def interrupt(self, _number: int, _frame: Any) -> None:
        self.problem = KeyboardInterrupt()
        if self.can_raise:
            raise self.problem

    @contextmanager
    def held(self) -> Iterator[None]:
        """One that Python raised on entering a callback would be printed, and lost."""
        __tracebackhide__ = True
        handles = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if handles:
            signal.signal(signal.SIGINT, self.interrupt)
        try:
            yield
        finally:
            if handles:
                signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.problem:
            raise self.problem


class LiveSide:
    def __init__(self, greet: Callable[[Message], Greeted], escape: Escape) -> None:
        self.conversation = Conversation(greet)
        self.escape = escape
        self.reply = b""

    def answer(self, _user: int, message: int, length: int, reply: Any) -> None:
        escape = self.escape
        try:
            escape.can_raise = True
            if not escape.problem:
                reply[0] = self.reply = self.conversation.answer(ctypes.string_at(message, length))
            escape.can_raise = False
        except BaseException as problem:  # noqa: BLE001 - it is raised again
            escape.can_raise, escape.problem = False, problem

    def fork(self, _user: int, channel: int, output: int) -> int:
        try:
            child = -1 if self.escape.problem else os.fork()
        except OSError as problem:
            self.escape.problem, child = problem, -1
        return max(child or self.be_child(channel, output), 0)

    def be_child(self, channel: int, output: int) -> NoReturn:
        try:
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
            faulthandler.disable()  # It would show the frames of the test runner.
            os.dup2(output, 1)
            os.dup2(output, 2)
            sys.stdout = sys.stderr = os.fdopen(output, "w", buffering=1)
            serve(self.conversation, channel)
        except BaseException:  # noqa: BLE001 - nothing may return into the parent's test
            traceback.print_exc()
        finally:
            os._exit(1)


def name_of(function: Any) -> str:
    name = getattr(function, "__name__", None)
    return name if isinstance(name, str) else type(function).__name__


def unique_name_of(function: Any) -> str:
    """Saved failures go by it, so the lambdas of two tests must differ."""
    name = name_of(function)
    whole = getattr(function, "__qualname__", name) if name == "<lambda>" else name
    return whole.replace("<locals>.", "")


def shared_parameters(reaches: list[Reach]) -> list[str]:
    """The names of the weights that the models of both sides have."""
    names = [list(reach.parameters()) for reach in reaches]
    return [name for name in names[0] if name in names[1]] if len(names) == 2 else []


def forms_of(
    reaches: list[Reach], chosen: str | None, example: Example | None, has_gradients: bool
) -> dict[Reach, str]:
    __tracebackhide__ = True
    if chosen not in (None, *FORMS):
        raise TypeError(f"tensors is one of {', '.join(FORMS)}, not {chosen!r}")
    given = example.form() if example else None

    def form_of(reach: Reach) -> str:
        usual = chosen or usual_form([reach, *reaches], has_gradients)
        return usual if (given, usual) == ("numpy", "jax") and has_gradients else given or usual

    return {reach: form_of(reach) for reach in reaches}


@contextmanager
def with_fix_saved(options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """`fix` may hold the values themselves, as a state_dict() does."""
    if not isinstance(options.get("fix"), Mapping):
        yield options
        return
    arrays = {name: widen(np.asarray(from_torch(each))) for name, each in options["fix"].items()}
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file, **arrays)
        file.flush()
        yield {**options, "fix": file.name}


def run_check(
    sides: tuple[Side, Side], options: dict[str, Any], isolate: bool, example: Example | None
) -> tuple[str, Report]:
    __tracebackhide__ = True
    if not all(callable(side) or isinstance(side, (str, os.PathLike)) for side in sides):
        raise TypeError("a side is a callable, or a PATH such as 'kernels.c:softmax'")
    reaches = [Reach(side) if callable(side) else None for side in sides]
    present = [reach for reach in reaches if reach]
    for reach, other in zip(present, reversed(present)):
        reach.namespaces = reach.namespaces or other.namespaces  # As for a trace of the other.
    escape, surroundings = Escape(), Surroundings()

    forms = forms_of(present, options.pop("tensors", None), example, "backward" in options)
    if isolate and "jax" in forms.values():
        raise TypeError("JAX's threads do not survive a fork: leave out isolate, or use a py: PATH")

    def serve_side(reach: Reach) -> library.Server:

        def greet(greeting: Message) -> Greeted:
            was_set_up = set_up(reach.module, greeting["setup"])
            function = Function(reach, name_of(reach.callable), forms[reach])
            weights = shared_parameters(present)
            return Caller(function, greeting, surroundings, example, weights), was_set_up

        side = LiveSide(greet, escape)
        name = name_of(reach.callable).encode()
        way = {"fork": library.Fork(side.fork)} if isolate else {}
        size, answer = ctypes.sizeof(library.Server), library.Answer(side.answer)
        return library.Server(size, name, id(reach.callable), answer, **way)

    paths = {
        option: f"py:{reach.home_name()}:{unique_name_of(side)}" if reach else side
        for option, side, reach in zip(("ref", "cand"), sides, reaches)
    }
    # jax.jit sorts the keys of the dicts that it takes and returns.
    has_jax = "jax" in (*forms.values(), *map(evident_form, present))
    keywords: dict[str, Any] = {"any_key_order": has_jax, **options, **paths}
    servers = [serve_side(reach) if reach else None for reach in reaches]
    with surroundings.entered(), escape.held(), with_fix_saved(keywords) as words:
        outcome = library.check(words, servers, example.calls if example else None)
    return outcome
