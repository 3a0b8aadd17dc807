"""Answering a sequence of calls on one object."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from lockstep_call import Caller, Message
from lockstep_model import Function
from lockstep_wire import Unusable


class Sequence:
    """The first step returns the object, and each later one takes it as its first argument."""

    def __init__(self, module: ModuleType, steps: list[Message]) -> None:
        self.subject: Any = None
        self.callers = {}
        for position, step in enumerate(steps):
            function = Function(module, step["function"])
            if position == 0:
                function.call = self.making(function.call, step["signature"])
            else:
                function.call = self.taking(function.call)
                function.parameters = function.parameters[1:]
            self.callers[step["name"]] = Caller(module, function, step["signature"])
        self.has_backward = False
        self.unit = self.callers[steps[0]["name"]].unit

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
        results, overflowed = [], False
        for position, (name, call) in enumerate(turns):
            reply = self.callers[name].answer({**request, "args": call["args"]})
            turns[position] = (name, {**call, "args": reply["args"]})
            overflowed |= reply["overflowed"]
            if "raised" in reply:
                return {**reply, "args": tuple(turns), "overflowed": overflowed}
            results.append(reply["result"])
        result = tuple(results)
        return {"args": tuple(turns), "kwargs": {}, "result": result, "overflowed": overflowed}
