"""Answering one request: arguments in, the call, results and gradients out."""

import copy
import importlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np
from lockstep_arrays import Loans, Struct, widen
from lockstep_backward import BackwardBinding, autograd
from lockstep_binding import Binding, Slot
from lockstep_convert import blank, convert
from lockstep_fenv import FloatUnit
from lockstep_model import Function
from lockstep_wire import Unusable

AUTOGRAD = "autograd"
Message = dict[str, Any]
Places = dict[int | None, Any]  # By the position of an argument, with None for the result.


@dataclass
class Run:
    """One call. `args` and `kwargs` are lockstep's; the function gets what `loans` lends it."""

    args: list[Any]
    kwargs: dict[str, Any]
    loans: Loans = field(default_factory=Loans)
    lent_args: list[Any] = field(default_factory=list)
    lent_kwargs: dict[str, Any] = field(default_factory=dict)
    outputs: Places = field(default_factory=dict)
    result: Any = None


def by_place(result: Any, args: Iterable[Any]) -> Places:
    places: Places = dict(enumerate(args))
    places[None] = result
    return places


def lend_argument(loans: Loans, slot: Slot, value: Any, form: str, track: bool = False) -> Any:
    if slot.is_by_value() and isinstance(value, np.ndarray) and value.ndim == 0 and form != "torch":
        return widen(value).item() if form == "python" else widen(value)[()]
    return loans.lend(value, form, track, Struct)


def prepare_torch() -> None:
    try:
        importlib.import_module("torch").set_num_threads(1)
    except ImportError as problem:
        raise Unusable(f"it takes tensors, but torch cannot be imported: {problem}") from problem


class Caller:
    def __init__(
        self,
        module: ModuleType,
        function: Function,
        signature: Message | None,
        backward: str | None = None,
    ) -> None:
        self.module, self.function = module, function
        self.binding = Binding(self.function, signature) if signature else None
        self.backward = None
        forms = {self.function.form}
        if backward == AUTOGRAD and self.function.form != "torch":
            raise Unusable("autograd needs a function of torch tensors: annotate its parameters")
        if backward not in (None, AUTOGRAD):
            if not self.binding:
                raise Unusable(f"{backward} binds by name, which needs a signature")
            self.backward = BackwardBinding(Function(module, backward), self.binding)
            forms.add(self.backward.function.form)
        if "torch" in forms:
            prepare_torch()
        self.has_backward = self.backward is not None or self.function.form == "torch"
        self.unit = FloatUnit()

    def answer(self, request: Message) -> Message:
        weights = request["output_gradients"] if self.has_backward else None
        run = Run(list(request["args"]), request["kwargs"])
        try:
            with self.unit.rounding(request["rounding"]):
                reply = self.forward_only(run) if weights is None else self.both(run, weights)
        except Unusable:
            raise
        except BaseException as problem:  # noqa: BLE001 - even sys.exit() is an outcome
            reply = {"raised": type(problem).__name__, "message": str(problem)}
        reply["overflowed"] = self.unit.overflowed
        return {"args": tuple(run.args), "kwargs": run.kwargs, **reply}

    def forward_only(self, run: Run) -> Message:
        self.forward(run, tracked=set())
        return {"result": run.result}

    def both(self, run: Run, weights: Any) -> Message:
        weight_of = by_place(*weights)
        if self.backward:
            before = {
                position: copy.deepcopy(run.args[position]) for position in self.backward.read
            }
            self.forward(run, tracked=set())
            values = by_place(run.result, [before.get(i, arg) for i, arg in enumerate(run.args)])
            args, kwargs = self.call_backward(self.backward, run, values, weight_of), {}
        else:
            with importlib.import_module("torch").enable_grad():
                self.forward_for_autograd(run)
                outputs = [(output, weight_of.get(place)) for place, output in run.outputs.items()]
                args, kwargs = autograd(outputs, (run.lent_args, run.lent_kwargs), run.loans)
        return {"result": run.result, "gradients": {"args": args, "kwargs": kwargs}}

    def forward_for_autograd(self, run: Run) -> None:
        slots = self.binding.parameters if self.binding else []
        inputs = [slot for slot in slots if slot.direction != "out"]
        try:
            self.forward(run, {slot.name for slot in inputs}, track_unbound=True)
        except TypeError:
            # Where torch wants a plain number, as for an eps, it refuses a tensor that it tracks.
            buffers = {slot.name for slot in inputs if slot.type["kind"] != "number"}
            self.forward(run, buffers, track_unbound=True)

    def forward(self, run: Run, tracked: set[str], track_unbound: bool = False) -> None:
        run.loans = Loans()
        if self.binding:
            self.call_bound(self.binding, run, tracked)
        else:
            self.call_unbound(run, track_unbound)

    def call_unbound(self, run: Run, track: bool) -> None:
        function, loans = self.function, run.loans
        names = dict(enumerate(parameter.name for parameter in function.parameters))
        run.lent_args = [
            loans.lend(arg, function.form_of(names.get(position, "")), track)
            for position, arg in enumerate(run.args)
        ]
        run.lent_kwargs = {
            key: loans.lend(arg, function.form_of(key), track) for key, arg in run.kwargs.items()
        }
        run.outputs[None] = function.call(*run.lent_args, **run.lent_kwargs)
        loans.settle()
        run.args, run.kwargs = loans.take_back((run.lent_args, run.lent_kwargs))
        run.result = loans.take_back(run.outputs[None])

    def pointee(self, name: str) -> Any:
        if not callable(function := getattr(self.module, name, None)):
            raise Unusable(f"an --arg points to &{name}, but its file has no such function")
        return function

    def call_bound(self, binding: Binding, run: Run, tracked: set[str]) -> None:
        run.lent_args = [None] * len(run.args)
        arguments = {}
        for keyword, slot in binding.taken.items():
            assert slot.position is not None
            form, given = self.function.form_of(keyword), run.args[slot.position]
            if slot.type["kind"] == "function" and given is not None:
                lent = self.pointee(given)
            else:
                lent = lend_argument(run.loans, slot, given, form, slot.name in tracked)
            arguments[keyword] = run.lent_args[slot.position] = lent
        returned = self.function.call_by_name(arguments)
        self.unit.read_flag()
        run.loans.settle()
        # Arrays hold their changes in place by now, but structs were lent as copies.
        structs = [
            (slot, arguments[keyword])
            for keyword, slot in binding.taken.items()
            if isinstance(arguments[keyword], (dict, list)) and not slot.is_by_value()
        ]
        assigned = binding.assign(returned)
        run.outputs = dict(enumerate(run.lent_args))
        run.outputs.update({slot.position: value for slot, value in assigned})
        self.store(run, structs + assigned)

    def store(self, run: Run, assigned: list[tuple[Slot, Any]]) -> None:
        # A returned value may be a view of an argument, so all are converted before any is stored.
        converted = [(slot, self.converted(run, slot, value)) for slot, value in assigned]
        for slot, value in converted:
            if slot.position is None:
                run.result = value
            elif isinstance(value, np.ndarray):
                run.args[slot.position][...] = value  # In place, for its aliases to see.
            else:
                run.args[slot.position] = value

    @staticmethod
    def converted(run: Run, slot: Slot, value: Any) -> Any:
        if slot.type["kind"] == "any":
            return run.loans.take_back(value)
        like = blank(slot.type) if slot.position is None else run.args[slot.position]
        return convert(value, slot.type, like, slot.name)

    @staticmethod
    def call_backward(
        backward: BackwardBinding, run: Run, values: Places, weight_of: Places
    ) -> tuple[Any, ...]:
        function, loans = backward.function, Loans()
        arguments = {
            keyword: lend_argument(
                loans, slot, copy.deepcopy(source[slot.position]), function.form_of(keyword)
            )
            for slots, source in ((backward.values, values), (backward.gradients, weight_of))
            for keyword, slot in slots.items()
        }
        gradients = [None] * len(run.args)
        for slot, value in backward.returns.assign(function.call_by_name(arguments)):
            if value is not None and slot.position is not None:
                like = run.args[slot.position]
                gradients[slot.position] = convert(value, slot.type, like, f"d{slot.name}")
        return tuple(gradients)
