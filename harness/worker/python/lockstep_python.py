"""Serves one Python function to lockstep, in the protocol of docs/internals/protocol.md."""

import faulthandler
import os
import sys
import warnings
from types import ModuleType
from typing import Any

try:
    import numpy  # noqa: F401
except ImportError as problem:
    sys.exit(f"{sys.executable} cannot import NumPy ({problem}): install it, or use --python")

import lockstep_wire as wire
from lockstep_call import Caller
from lockstep_model import Function, load_module
from lockstep_sequence import Sequence
from lockstep_wire import Unusable

PROTOCOL = 1
DESCRIPTOR = 3
LENGTH_BYTES = 8


class Channel:
    def __init__(self) -> None:
        os.set_inheritable(DESCRIPTOR, False)
        self.incoming = os.fdopen(DESCRIPTOR, "rb")
        self.outgoing = os.fdopen(os.dup(DESCRIPTOR), "wb")

    def receive(self) -> bytes:
        """The next message, which is empty once lockstep has gone."""
        return self.incoming.read(int.from_bytes(self.incoming.read(LENGTH_BYTES), "little"))

    def send(self, message: dict[str, Any]) -> None:
        body = wire.encode(message)
        self.outgoing.write(len(body).to_bytes(LENGTH_BYTES, "little") + body)
        self.outgoing.flush()


def set_up(module: ModuleType, name: str | None) -> bool:
    """Whether the file has the function."""
    if not name or not callable(function := getattr(module, name, None)):
        return False
    try:
        function()
    except Exception as problem:
        raise Unusable(f"--setup {name} raised {problem!r}") from problem
    return True


def serve(channel: Channel) -> None:
    greeting = wire.decode(channel.receive())
    if greeting["protocol"] != PROTOCOL:
        raise Unusable("the adapter is from another release: install lockstep again")
    module = load_module(greeting["file"])
    was_set_up = set_up(module, greeting["setup"])
    caller: Caller | Sequence
    if greeting["steps"]:
        caller = Sequence(module, greeting["steps"])
    else:
        function = Function(module, greeting["function"])
        caller = Caller(module, function, greeting["signature"], greeting["backward"])
    abilities = {"backward": caller.has_backward, "rounding": caller.unit.can_round}
    channel.send({"protocol": PROTOCOL, "was_set_up": was_set_up, **abilities})
    while message := channel.receive():
        channel.send(caller.answer(wire.decode(message)))


def main() -> None:
    faulthandler.enable()
    warnings.simplefilter("ignore")
    channel = Channel()
    try:
        serve(channel)
    except Unusable as problem:
        channel.send({"error": str(problem)})


if __name__ == "__main__":
    main()
