"""A callable, with its parameters and the form in which each wants its numbers."""

import importlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from types import GeneratorType
from typing import Any

import numpy as np

from lockstep.values.model import Unusable
from lockstep.values.tensors import is_module
from lockstep.values.write import Encoded, ResultWriter
from lockstep.worker.forms import FORMS, annotated_form
from lockstep.worker.load import import_framework
from lockstep.worker.reach import Reach, framework_of

Parameter = inspect.Parameter
EXTRA = "*"  # Starts the keyword of an argument for *args.
ANYTHING = inspect.Signature([Parameter("args", Parameter.VAR_POSITIONAL)])
LAZY = (GeneratorType, map, filter, zip, enumerate)
MOST_YIELDED = 1_000_000


@dataclass
class Generator:
    yielded: list[Encoded]


def drained(iterator: Iterator[Any]) -> Generator:
    """Its code runs only now. Each item is written at once, as the next may be the same object."""
    items = [ResultWriter().encode(item) for item in islice(iterator, MOST_YIELDED + 1)]
    if len(items) > MOST_YIELDED:
        raise Unusable(
            f"it yields more than {MOST_YIELDED:,} items: return a list of the first few"
        )
    return Generator(items)


def signature_of(function: Any) -> inspect.Signature:
    if framework_of(function) == "torch" and hasattr(function, "schema"):  # TorchScript's.
        return inspect.Signature(
            [
                Parameter(
                    each.name,
                    Parameter.POSITIONAL_OR_KEYWORD,
                    default=each.default_value if each.has_default_value() else Parameter.empty,
                    annotation=str(each.type),
                )
                for each in function.schema.arguments
                if each.name != "self"
            ]
        )
    try:
        return inspect.signature(function)
    except (ValueError, TypeError):
        return ANYTHING
    except (NameError, AttributeError):
        # Python 3.14 evaluates annotations only now, and they may name what was never imported.
        options = {"annotation_format": importlib.import_module("annotationlib").Format.STRING}
        return inspect.signature(function, **options)


def unbox(dispatcher: Any, arguments: tuple[Any, ...], result: Any) -> Any:
    """Numba returns any scalar as Python's own, where NumPy would give one of its dtype."""

    def restore(value: Any, kind: Any) -> Any:
        if type(value) is tuple and hasattr(kind, "types"):
            return tuple(map(restore, value, kind.types))
        is_narrow = type(value) in (int, float, complex) and hasattr(kind, "bitwidth")
        return np.dtype(kind.name.partition("[")[0].lower()).type(value) if is_narrow else value

    if type(result) not in (int, float, complex, tuple):
        return result
    overloads = list(dispatcher.overloads.values())
    if len(overloads) > 1:
        kinds = tuple(map(dispatcher.typeof_pyval, arguments))
        overloads = [each for each in overloads if each.signature.args[: len(kinds)] == kinds]
    return restore(result, overloads[0].signature.return_type) if overloads else result


def as_jax_jit_gives(result: Any) -> Any:
    """With sorted keys, and arrays for Python's numbers."""
    jax = sys.modules["jax"]

    def canonical(leaf: Any) -> Any:
        is_number = type(leaf) in (bool, float, complex) or type(leaf) is int and abs(leaf) < 2**31
        return jax.numpy.asarray(leaf) if is_number else leaf

    try:
        return jax.tree_util.tree_map(canonical, result)
    except (TypeError, ValueError):  # The keys have no order.
        return result


class Function:
    def __init__(self, reach: Reach, name: str, form: str) -> None:
        """`form` holds unless an annotation says otherwise."""
        self.reach, self.name = reach, name
        self.call = described = reach.callable
        if is_module(described):
            described = getattr(getattr(described, "_orig_mod", described), "forward", described)
        self.signature = signature_of(described)
        self.parameters = list(self.signature.parameters.values())
        # Whether its parameters have no names, or only those that a library gave them.
        is_variadic = any(p.kind is p.VAR_POSITIONAL for p in self.parameters)
        self.is_nameless = is_variadic and not self.named_parameters() or not reach.functions
        self.is_numba = "numba" in sys.modules and hasattr(self.call, "typeof_pyval")
        self.forms = {p.name: annotated_form(p.annotation) for p in self.parameters}
        annotated = set(self.forms.values())
        self.form = next((each for each in FORMS if each in annotated), form)
        import_framework(self.form)
        self.leading = [p for p in self.parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]

    def form_of(self, parameter: str) -> str:
        return self.forms.get(parameter) or self.form

    def named_parameters(self) -> list[Parameter]:
        return [p for p in self.parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]

    def takes_any_keyword(self) -> bool:
        return any(p.kind is p.VAR_KEYWORD for p in self.parameters)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = self.call(*args, **kwargs)
        if isinstance(result, LAZY) or self.is_numba and isinstance(result, Iterator):
            return drained(result)
        if self.is_numba:
            return unbox(self.call, args, result)
        return as_jax_jit_gives(result) if self.form == "jax" else result

    def call_by_name(self, arguments: dict[str, Any]) -> Any:
        """By position where it can be, as a JIT's static_argnums expects."""
        keywords, args = dict(arguments), []
        for parameter in self.leading:
            if parameter.name not in keywords and parameter.kind is not parameter.POSITIONAL_ONLY:
                break
            args.append(keywords.pop(parameter.name, parameter.default))
        if keywords:
            args += [keywords.pop(key) for key in arguments if key.startswith(EXTRA)]
        return self(*args, **keywords)
