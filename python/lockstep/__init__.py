"""Does the fast path do what the reference does? See docs/guides/pytest.md."""

from lockstep.api import assert_close, assert_match, check
from lockstep.verdict import CheckWarning, Inconclusive, Mismatch

__all__ = ["CheckWarning", "Inconclusive", "Mismatch", "assert_close", "assert_match", "check"]
