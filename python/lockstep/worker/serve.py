"""The protocol of docs/internals/protocol.md."""

import faulthandler
import os
import sys
from collections.abc import Callable
from types import ModuleType

from lockstep.values.model import Unusable
from lockstep.values.read import decode
from lockstep.values.write import Writer
from lockstep.worker.call import Caller, Message
from lockstep.worker.forms import released_form, usual_form
from lockstep.worker.function import Function
from lockstep.worker.load import find_callable, load_module, set_up
from lockstep.worker.reach import Reach
from lockstep.worker.sequence import Sequence
from lockstep.worker.surroundings import Surroundings

PROTOCOL = 1
DESCRIPTOR = 3
LENGTH_BYTES = 8
Greeted = tuple[Caller | Sequence, bool]  # And whether it had the function for --setup.


class Conversation:
    def __init__(self, greet: Callable[[Message], Greeted]) -> None:
        self.greet = greet
        self.caller: Caller | Sequence | None = None

    def reply_to(self, message: Message) -> Message:
        if self.caller and "protocol" not in message:
            return self.caller.answer(message)
        if message["protocol"] != PROTOCOL:
            raise Unusable("the adapter is from another release: install lockstep again")
        self.caller, was_set_up = self.greet(message)
        return {"protocol": PROTOCOL, "was_set_up": was_set_up, **self.caller.abilities()}

    def answer(self, message: bytes) -> bytes:
        """The reply, with its length before it."""
        try:
            body = Writer().encode(self.reply_to(decode(message)))
        except Unusable as problem:
            body = Writer().encode({"error": str(problem)})
        return len(body).to_bytes(LENGTH_BYTES, "little") + body


def use_one_thread() -> None:
    """The rounding mode is a thread's own, and OpenMP's threads do not survive a fork."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def serve(conversation: Conversation, descriptor: int) -> None:
    """Returns once lockstep has gone."""
    os.set_inheritable(descriptor, False)
    use_one_thread()
    incoming, outgoing = os.fdopen(descriptor, "rb"), os.fdopen(os.dup(descriptor), "wb")
    while message := incoming.read(int.from_bytes(incoming.read(LENGTH_BYTES), "little")):
        outgoing.write(conversation.answer(message))
        outgoing.flush()


def function_in(module: ModuleType, name: str, greeting: Message) -> Function:
    reach = Reach(find_callable(module, name), module)
    if not greeting["strict"]:
        return Function(reach, name, released_form(reach))
    has_gradients = greeting["backward"] is not None
    return Function(reach, name, usual_form([reach, *reach.compiled_forms()], has_gradients))


def serve_file() -> None:
    """The life of an interpreter that lockstep has started for a py: path."""
    faulthandler.enable()
    surroundings = Surroundings()

    def greet(greeting: Message) -> Greeted:
        module = load_module(greeting["file"])
        was_set_up = set_up(module, greeting["setup"])
        steps = greeting["steps"]
        functions = [
            function_in(module, each["function"], greeting) for each in steps or [greeting]
        ]
        use_one_thread()
        if steps:
            return Sequence(functions, greeting, surroundings), was_set_up
        return Caller(functions[0], greeting, surroundings), was_set_up

    with surroundings.entered():
        serve(Conversation(greet), DESCRIPTOR)
