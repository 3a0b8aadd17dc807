"""Answering one request: arguments in, the call, results and gradients out."""

import copy
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from lockstep.values.model import Unusable
from lockstep.values.write import ArgumentWriter, ResultWriter
from lockstep.worker.backward import BackwardBinding, autograd, gradients_of, vjp
from lockstep.worker.binding import Binding, Slot
from lockstep.worker.convert import blank, convert, differences
from lockstep.worker.effects import Effects
from lockstep.worker.errors import is_own_message
from lockstep.worker.example import Example
from lockstep.worker.forms import released_form
from lockstep.worker.function import Function
from lockstep.worker.generators import seed_generators
from lockstep.worker.jits import warn_if_eager
from lockstep.worker.load import find_callable
from lockstep.worker.loans import Loans, Struct, widen
from lockstep.worker.reach import Reach
from lockstep.worker.surroundings import Surroundings

AUTOGRAD = "autograd"
DID_NOTHING = (
    "it returned None and changed nothing that is compared; pass the object that it changes as an "
    "argument, or name it in globals"
)
Message = dict[str, Any]
Places = dict[int | None, Any]  # By the position of an argument, with None for the result.


class Run:
    """One call. `args` and `kwargs` are lockstep's; the function gets what `loans` lends it."""

    def __init__(self, request: Message, loans: Loans) -> None:
        self.args: list[Any] = list(request["args"])
        self.kwargs: dict[str, Any] = request["kwargs"]
        self.loans = loans
        self.lent_args: list[Any] = []
        self.lent_kwargs: dict[str, Any] = {}
        self.outputs: Places = {}
        self.result: Any = None
        self.converted: list[str] = []


def by_place(result: Any, args: Iterable[Any]) -> Places:
    places: Places = dict(enumerate(args))
    places[None] = result
    return places


def lend_argument(loans: Loans, slot: Slot, value: Any, form: str, track: bool = False) -> Any:
    is_scalar = isinstance(value, np.ndarray) and value.ndim == 0 and slot.is_by_value()
    if is_scalar and form in ("python", "numpy"):
        return widen(value).item() if form == "python" else widen(value)[()]
    return loans.lend(value, form, track, Struct)


class Caller:
    def __init__(
        self,
        function: Function,
        greeting: Message,
        surroundings: Surroundings,
        example: Example | None = None,
        weights: Sequence[str] | None = None,
    ) -> None:
        """`weights` names the parameters of its model whose gradients are compared too."""
        self.function, self.surroundings, self.weights = function, surroundings, weights or ()
        self.is_new = True  # No call has returned yet.
        self.is_strict = greeting["strict"]
        signature, backward = greeting["signature"], greeting["backward"]
        self.binding = Binding(function, signature, self.is_strict) if signature else None
        self.example = None if signature else example
        if self.example:
            try:
                function.signature.bind(*self.example.args, **self.example.kwargs)
            except TypeError as problem:  # On both sides alike, it would pass for a match.
                raise Unusable(f"the arguments do not fit it: {problem}") from problem
        self.effects = Effects(function.reach, greeting["globals"], weights)
        surroundings.undo.callback(self.effects.weights.for_check.restore)
        self.backward = None
        if backward not in (None, AUTOGRAD):
            if not self.binding:
                raise Unusable(f"{backward} binds by name, which needs a signature")
            reach = Reach(find_callable(function.reach.module, backward), function.reach.module)
            form = function.form if self.is_strict else released_form(reach)
            self.backward = BackwardBinding(Function(reach, backward, form), self.binding)
        is_automatic = function.form == "torch" or function.form == "jax" and self.is_strict
        if backward == AUTOGRAD and not is_automatic:
            raise Unusable("autograd needs a function of torch tensors: annotate its parameters")
        self.has_backward = self.backward is not None or is_automatic
        surroundings.take_warnings()  # Those of importing it.
        if self.binding and self.binding.unused:
            names = ", ".join(self.binding.unused)
            warnings.warn(f"it has no parameter for {names}, which --fix gives", stacklevel=1)

    def abilities(self) -> Message:
        # XLA sets the rounding mode itself.
        can_round = self.surroundings.unit.can_round and self.function.form != "jax"
        has_steps = self.function.reach.model is not None
        return {"backward": self.has_backward, "rounding": can_round, "trace": has_steps}

    def answer(self, request: Message) -> Message:
        around, effects = self.surroundings, self.effects
        compiles = around.jits.compiles()
        seed_generators()
        run = Run(request, Loans())
        if not effects.exist and not self.example:
            reply = self.traced(request, run)
        else:
            try:
                effects.prepare()
                reply = self.traced(request, run)
                if self.is_strict:
                    reply["globals"] = ResultWriter().encode(self.left_behind(run, reply))
            finally:
                effects.undo()
        if around.unit.overflowed:
            reply["overflowed"] = True
        if around.jits.compiles() != compiles:
            reply["compiled"] = True
        if self.is_new and "result" in reply:
            self.is_new = False
            warn_if_eager(self.function.reach)
        if around.heard:
            reply["warnings"] = around.take_warnings()
        return reply

    def left_behind(self, run: Run, reply: Message) -> dict[str, Any]:
        """What the call did, other than to its result and the values of its arguments."""
        state, example = self.effects.read(), self.example
        if example and example.leaves:
            state["arguments.grad"] = example.gradients(run.loans)
        is_quiet = run.result is None and all(each is None for each in state.values())
        if example and self.is_new and is_quiet and "result" in reply:
            given = [ArgumentWriter().encode(each) for each in (example.args, example.kwargs)]
            if given == [reply["args"], reply["kwargs"]]:
                warnings.warn(DID_NOTHING, stacklevel=1)
        return state

    def traced(self, request: Message, run: Run) -> Message:
        steps, reach = self.surroundings.steps, self.function.reach
        if not request.get("trace"):
            steps.stop()
            return self.outcome(request, run)
        steps.start(reach)
        return {**self.outcome(request, run), "trace": list(steps.events(reach))}

    def outcome(self, request: Message, run: Run) -> Message:
        weights = request["output_gradients"] if self.has_backward else None
        unit = self.surroundings.unit
        reply: Message = {}
        try:
            unit.enter(request["rounding"])
            if weights is None:
                self.forward(run)
            else:
                args, kwargs = self.both(request, run, by_place(*weights))
                reply["gradients"] = {"args": args, "kwargs": kwargs}
        except Unusable:
            raise
        except (Exception, SystemExit) as problem:  # noqa: BLE001 - any is an outcome
            reply = {"raised": type(problem).__name__, "message": str(problem)}
            reply["stock"] = self.is_strict and not is_own_message(problem, self.function.reach)
        finally:
            unit.leave()
        if "raised" not in reply:
            reply["result"] = ResultWriter().encode(run.result) if self.is_strict else run.result
        reply["args"], reply["kwargs"] = tuple(run.args), run.kwargs
        if self.example:
            copies = {key: array for key, (_, array) in run.loans.immutable.items()}
            reply.update({k: ArgumentWriter(copies).encode(reply[k]) for k in ("args", "kwargs")})
        if run.converted:
            reply["converted"] = run.converted
        return reply

    def both(self, request: Message, run: Run, weight_of: Places) -> tuple[Any, dict[str, Any]]:
        """The forward pass, then the gradients of the args and the kwargs."""
        if self.backward:
            before = {
                position: copy.deepcopy(run.args[position]) for position in self.backward.read
            }
            self.forward(run)
            values = by_place(run.result, [before.get(i, arg) for i, arg in enumerate(run.args)])
            return self.call_backward(self.backward, run, values, weight_of), {}
        if self.function.form == "jax":
            self.forward(run)
            found = vjp(lambda loans: self.forward(Run(request, loans)), weight_of[None], run.loans)
            return gradients_of((run.lent_args, run.lent_kwargs), found)
        parameters = self.function.reach.parameters()
        own = {name: parameters[name] for name in self.weights if parameters[name].requires_grad}
        torch = sys.modules["torch"]
        with torch.inference_mode(False), torch.enable_grad():
            self.forward_for_autograd(run)
            outputs = [(output, weight_of.get(place)) for place, output in run.outputs.items()]
            leaves = {**run.loans.leaves, **{id(each): each for each in own.values()}}
            found = autograd(outputs, leaves, self.is_strict)
        return gradients_of((run.lent_args, {**own, **run.lent_kwargs}), found)

    def forward_for_autograd(self, run: Run) -> None:
        slots = self.binding.parameters if self.binding else []
        inputs = [slot for slot in slots if slot.direction != "out"]
        try:
            self.forward(run, {slot.name for slot in inputs})
        except TypeError:
            # Where torch wants a plain number, as for an eps, it refuses a tensor that it tracks.
            buffers = {slot.name for slot in inputs if slot.type["kind"] != "number"}
            if not self.binding:
                raise
            run.loans = Loans()
            self.forward(run, buffers)

    def forward(self, run: Run, tracked: set[str] | None = None) -> Any:
        """`tracked` names the parameters for autograd. Without a signature, it tracks all."""
        if self.binding:
            self.call_bound(self.binding, run, tracked or set())
        elif self.example:
            self.call_example(self.example, run, tracked is not None)
        else:
            self.call_unbound(run, tracked is not None)
        return run.result

    def call_example(self, example: Example, run: Run, track: bool) -> None:
        (args, run.kwargs), lent = example.lend(
            (run.args, run.kwargs), run.loans, self.function.form, track
        )
        run.args, (run.lent_args, run.lent_kwargs) = list(args), lent
        run.outputs[None] = run.result = self.function(*args, **run.kwargs)

    def take_result(self, run: Run, returned: Any) -> Any:
        return returned if self.is_strict else run.loans.take_back(returned)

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
        run.outputs[None] = function(*run.lent_args, **run.lent_kwargs)
        loans.settle()
        run.args, run.kwargs = loans.take_back((run.lent_args, run.lent_kwargs))
        run.result = self.take_result(run, run.outputs[None])

    def pointee(self, name: str) -> Any:
        if not callable(function := getattr(self.function.reach.module, name, None)):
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
        run.loans.settle()
        if binding.result.type["kind"] == "any":
            run.outputs = by_place(returned, run.lent_args)
            run.result = self.take_result(run, returned)
            return
        self.surroundings.unit.read_flag()
        # Arrays hold their changes in place by now, but structs were lent as copies.
        structs = [
            (slot, arguments[keyword])
            for keyword, slot in binding.taken.items()
            if isinstance(arguments[keyword], (dict, list)) and not slot.is_by_value()
        ]
        assigned = binding.returns.assign(returned)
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
        like = blank(slot.type) if slot.position is None else run.args[slot.position]
        converted = convert(value, slot.type, like, slot.name)
        run.converted += differences(value, like, slot.name)
        return converted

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
