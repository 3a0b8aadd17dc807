"""Keeping a JIT in use over many shapes, and telling when it compiles."""

import logging
import sys
import warnings
from contextlib import ExitStack
from typing import Any

from lockstep.worker.reach import Reach

# Past these, Dynamo runs a function eagerly. PyTorch 2.6 renamed them.
LIMITS = (
    ("recompile_limit", "cache_size_limit"),
    ("accumulated_recompile_limit", "accumulated_cache_size_limit"),
)
NO_LIMIT = 1 << 30
JAX_COMPILE = "/jax/core/compile/backend_compile_duration"


class Relay(logging.Handler):
    """Dynamo logs, and does not warn, when it gives up on a function."""

    def emit(self, record: logging.LogRecord) -> None:
        warnings.warn(record.getMessage(), stacklevel=1)


class JaxCompiles:
    """Listens for the life of the process, as older versions cannot remove a listener."""

    count = 0
    is_listening = False

    @classmethod
    def hear(cls, event: str, _seconds: float, **_details: Any) -> None:
        cls.count += event == JAX_COMPILE

    @classmethod
    def so_far(cls, jax: Any) -> int:
        if not cls.is_listening:
            cls.is_listening = True
            jax.monitoring.register_event_duration_secs_listener(cls.hear)
        return cls.count


def has_given_up(dynamo: Any, limit: int) -> bool:
    """Whether some function has used up its recompiles, after which it stays eager."""
    entries_of = getattr(dynamo.eval_frame, "_debug_get_cache_entry_list", None)
    codes = [reference() for reference in dynamo.convert_frame.input_codes.seen]
    return any(entries_of is None or len(entries_of(code)) >= limit for code in codes if code)


def warn_if_eager(reach: Reach) -> None:
    """After a call. Dynamo may be turned off, or have given up on the function before the check."""
    frames = sys.modules.get("torch._dynamo.eval_frame")
    entries_of = getattr(frames, "_debug_get_cache_entry_list", None)
    original = getattr(reach.callable, "_torchdynamo_orig_callable", None)
    if not entries_of or not any(function is original for function in reach.functions):
        return
    if not any(entries_of(function.__code__) for function in reach.functions):
        warnings.warn("torch.compile ran it eagerly, without compiling", stacklevel=1)


class Jits:
    def __init__(self, undo: ExitStack) -> None:
        self.undo = undo
        self.has_freed_dynamo = False

    def free_dynamo(self, dynamo: Any) -> None:
        self.has_freed_dynamo = True
        config = dynamo.config
        names = [next((name for name in row if hasattr(config, name)), None) for row in LIMITS]
        if names[0] and has_given_up(dynamo, getattr(config, names[0])):
            dynamo.reset()
        self.undo.enter_context(config.patch(dict.fromkeys(filter(None, names), NO_LIMIT)))
        relay, logger = Relay(logging.WARNING), logging.getLogger("torch._dynamo")
        logger.addHandler(relay)
        self.undo.callback(logger.removeHandler, relay)

    def compiles(self) -> int:
        """How many there have been. A function may import its JIT at any call."""
        jax, dynamo = sys.modules.get("jax"), sys.modules.get("torch._dynamo")
        count = JaxCompiles.so_far(jax) if jax else 0
        if dynamo and hasattr(sys.modules["torch"], "compile"):
            if not self.has_freed_dynamo:
                self.free_dynamo(dynamo)
            count += dynamo.utils.counters["frames"]["total"]
        return count
