"""The rounding mode and the overflow flag, which lockstep's noise rule goes by."""

import ctypes
import platform

MODES = ("nearest", "up", "down", "zero")
# From each machine's <fenv.h>: those modes, then FE_OVERFLOW.
CONSTANTS = {
    "x86_64": (0, 0x800, 0x400, 0xC00, 0x08),
    "aarch64": (0, 0x400000, 0x800000, 0xC00000, 0x04),
}


class FloatUnit:
    def __init__(self) -> None:
        self.overflowed = False
        *modes, self.overflow_flag = CONSTANTS.get(platform.machine(), (0,))
        self.modes = dict(zip(MODES, modes))
        self.can_round = bool(self.modes)
        self.libm = ctypes.PyDLL("libm.so.6")

    def note_overflow(self, _kind: str, _flags: int) -> None:
        """NumPy clears the flag in each operation, so it has to tell us."""
        self.overflowed = True

    def enter(self, mode: str) -> None:
        self.overflowed = False
        self.libm.feclearexcept(self.overflow_flag)
        if mode != "nearest":
            self.libm.fesetround(self.modes.get(mode, 0))

    def leave(self) -> None:
        self.libm.fesetround(0)
        self.read_flag()

    def read_flag(self) -> None:
        self.overflowed |= self.libm.fetestexcept(self.overflow_flag) != 0
