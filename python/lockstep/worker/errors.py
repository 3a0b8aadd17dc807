"""Whose words an exception has. Python and a JIT each have their own for a division by zero."""

import dis

from lockstep.worker.reach import FRAMEWORKS, Reach, constants_in

RAISING = (dis.opmap["RAISE_VARARGS"], dis.opmap["RERAISE"])


def is_own_message(problem: BaseException, reach: Reach) -> bool:
    """Whether a statement of the user's raised it, or else their source spells it out."""
    last = problem.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last and last.tb_frame.f_globals.get("__name__", "").partition(".")[0] not in FRAMEWORKS:
        instruction = last.tb_frame.f_code.co_code[last.tb_lasti :][:1]
        if instruction and instruction[0] in RAISING:
            return True
    texts = (each for function in reach.functions for each in constants_in(function.__code__))
    return str(problem) in (text for text in texts if isinstance(text, str))
