"""Serves one Python function to lockstep, in the protocol of docs/internals/protocol.md."""

import faulthandler
import os
import sys
import warnings
from typing import Any

try:
    import numpy  # noqa: F401
except ImportError as problem:
    sys.exit(f"{sys.executable} cannot import NumPy ({problem}): install it, or use --python")

import lockstep_wire as wire
from lockstep_call import Caller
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


def serve(channel: Channel) -> None:
    greeting = wire.decode(channel.receive())
    if greeting["protocol"] != PROTOCOL:
        raise Unusable("the adapter is from another release: install lockstep again")
    caller = Caller(greeting)
    channel.send(
        {"protocol": PROTOCOL, "backward": caller.has_backward, "rounding": caller.unit.can_round}
    )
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
