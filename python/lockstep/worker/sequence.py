"""Answering a sequence of calls on one object."""

from collections.abc import Callable
from typing import Any

from lockstep.values.model import Unusable
from lockstep.worker.call import Caller, Message
from lockstep.worker.function import Function
from lockstep.worker.surroundings import Surroundings


class Sequence:
    """The first step returns the object, and each later one takes it as its first argument."""

    def __init__(
        self, functions: list[Function], greeting: Message, surroundings: Surroundings
    ) -> None:
        self.subject: Any = None
        self.callers = {}
        for function, step in zip(functions, greeting["steps"]):
            if function is functions[0]:
                function.call = self.making(function.call, step["signature"])
            else:
                function.call = self.taking(function.call)
                function.parameters, function.leading = (
                    function.parameters[1:],
                    function.leading[1:],
                )
            function.is_numba = False  # What is called now is no dispatcher.
            self.callers[step["name"]] = Caller(function, {**greeting, **step}, surroundings)

    def abilities(self) -> Message:
        first, *_ = self.callers.values()
        return {"backward": False, "rounding": first.abilities()["rounding"]}

    def making(self, make: Callable[..., Any], signature: Message) -> Callable[..., Any]:
        has_result = signature["result"]["kind"] != "void"

        def call(*args: Any, **kwargs: Any) -> Any:
            self.subject = make(*args, **kwargs)
            if not has_result:
                return None
            if not isinstance(self.subject, tuple):
                raise Unusable("the first step has a result in C, so return (object, result)")
            self.subject, *outputs = self.subject
            return tuple(outputs)

        return call

    def taking(self, step: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args, **kwargs: step(self.subject, *args, **kwargs)

    def answer(self, request: Message) -> Message:
        turns = list(request["args"])
        results: list[Any] = []
        remarks: Message = {"warnings": []}
        for position, (name, call) in enumerate(turns):
            reply = self.callers[name].answer({**request, "args": call["args"]})
            turns[position] = (name, {**call, "args": reply["args"]})
            remarks.update({key: True for key in ("overflowed", "compiled") if key in reply})
            remarks["warnings"] += reply.get("warnings", [])
            if "raised" in reply:
                return {**reply, "args": tuple(turns), **remarks}
            results.append(reply["result"])
        return {"args": tuple(turns), "kwargs": {}, "result": tuple(results), **remarks}
