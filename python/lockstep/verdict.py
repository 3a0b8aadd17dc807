"""How a check ends, for the test that asked for it."""

import warnings
from typing import Any

Report = dict[str, Any]


class Mismatch(AssertionError):
    """The two sides differ. The text is the report, and `report` is the check's JSON."""

    def __init__(self, text: str, report: Report | None = None) -> None:
        super().__init__(text)
        self.report = report or {}


class Inconclusive(Exception):
    """The check could not tell, so it is neither a pass nor a finding."""

    def __init__(self, text: str, report: Report | None = None) -> None:
        super().__init__(text)
        self.report = report or {}


class CheckWarning(UserWarning):
    """Why a pass may mean little."""


def conclude(text: str, report: Report) -> Report:
    """Called by the function that the user called."""
    __tracebackhide__ = True
    if report["verdict"] == "mismatch":
        raise Mismatch(text, report)
    if report["verdict"] == "error":
        raise Inconclusive(text, report)
    for warning in report["warnings"]:
        warnings.warn(warning["message"], CheckWarning, stacklevel=3)
    return report
