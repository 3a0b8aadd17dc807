"""The form in which a function wants its tensors: "torch", "jax" or "numpy"."""

import builtins
import inspect
import sys
from typing import Any

import numpy as np

from lockstep.worker.reach import Reach, constants_in, framework_of, names_in

FORMS = ("torch", "jax", "numpy")
TORCH_KEYWORDS = ("dim", "keepdim")


def annotated_form(annotation: Any) -> str | None:
    """Or "python", for a plain number. None where the annotation does not say."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    if "Tensor" in text:
        return "torch"
    if text.startswith(("jax.", "jnp.")):
        return "jax"
    if "ndarray" in text.lower():
        return "numpy"
    return "python" if text in ("float", "complex") else None


def imports(reach: Reach, framework: str) -> bool:
    """Whether the function's module has anything from there."""
    things = reach.namespaces[0].values() if reach.namespaces else ()
    return any(framework_of(thing) == framework for thing in things)


def released_form(reach: Reach) -> str:
    """For a py: path with a C prototype, or with a call from the C library."""
    own = framework_of(reach.callable)
    return "torch" if own == "torch" or own != "numba" and imports(reach, "torch") else "numpy"


def form_by_words(reach: Reach) -> str | None:
    """By the methods and keywords that only one library's tensors have."""
    torch = sys.modules.get("torch")
    if torch is None:
        return None
    codes = [each.__code__ for each in reach.functions]
    attributes = {name for code in codes for name in names_in(code)} - vars(builtins).keys()
    attributes -= {name for each in reach.namespaces for name in each}
    has = [{n for n in attributes if hasattr(kind, n)} for kind in (torch.Tensor, np.ndarray)]
    tuples = (each for code in codes for each in constants_in(code) if isinstance(each, tuple))
    if has[1] - has[0]:
        return "numpy"
    is_torch = has[0] - has[1] or any(word in each for each in tuples for word in TORCH_KEYWORDS)
    return "torch" if is_torch else None


def evident_form(reach: Reach) -> str | None:
    """By what wraps the function, then by the tensors' library, as far as it names one."""
    named = [framework_of(thing) for thing in reach.objects]
    for framework in (named[0], *(each for each in named if each != "numpy")):
        if framework:
            return "numpy" if framework == "numba" else framework
    form = form_by_words(reach)
    return None if form == "torch" and "numpy" in named else form


def usual_form(reaches: list[Reach], has_gradients: bool = False) -> str:
    """That of the first function. Where it does not show, the others tell, and then its module."""
    for reach in reaches:
        if form := evident_form(reach):
            return form
        if any(framework_of(thing) == "numpy" for thing in reach.objects):
            # It may name no more than np.pi, so a JIT that wraps it knows better.
            wrappers = (r for r in reaches if any(o is reach.callable for o in r.objects[1:]))
            return next(filter(None, map(evident_form, wrappers)), "numpy")
    likely = ("torch", "jax") if has_gradients else ("numpy", "torch", "jax")
    return next((each for each in likely if imports(reaches[0], each)), "numpy")
