"""The state of the interpreter while a check runs in it."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from lockstep.worker.fenv import FloatUnit
from lockstep.worker.generators import generators_kept
from lockstep.worker.jits import Jits
from lockstep.worker.steps import Steps

# Those that Python hides by default. They speak of the source, and not of the results.
HIDDEN = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)
LONGEST_WARNING = 300


class Surroundings:
    def __init__(self) -> None:
        self.undo = ExitStack()
        self.unit = FloatUnit()
        self.jits = Jits(self.undo)
        self.steps = Steps()
        self.heard: list[warnings.WarningMessage] = []

    @contextmanager
    def entered(self) -> Iterator[None]:
        with self.undo as undo:
            self.heard = undo.enter_context(warnings.catch_warnings(record=True))
            warnings.simplefilter("always")
            for category in HIDDEN:
                warnings.simplefilter("ignore", category)
            undo.enter_context(np.errstate(all="ignore", over="call", call=self.unit.note_overflow))
            undo.enter_context(generators_kept())
            undo.callback(self.steps.stop)
            yield

    def take_warnings(self) -> list[str]:
        texts = [" ".join(str(each.message).split())[:LONGEST_WARNING] for each in self.heard]
        self.heard.clear()
        return list(dict.fromkeys(texts))
