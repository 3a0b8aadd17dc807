"""What a callable is made of: the functions that it wraps, and the objects that they name."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

from lockstep.values.tensors import is_module

# Where torch.compile, Numba, functools.wraps and methods keep what they stand for.
WRAPPED = ("_orig_mod", "py_func", "__wrapped__", "__self__", "__func__")
FRAMEWORKS = {"torch": "torch", "jax": "jax", "jaxlib": "jax", "numpy": "numpy", "numba": "numba"}
MOST_OBJECTS = 500
COMPILED_PREFIX = "_orig_mod."


def framework_of(thing: Any) -> str | None:
    """That of a module or a definition; or that of an instance's class."""
    if isinstance(thing, ModuleType):
        home = thing.__name__
    elif isinstance(thing, FunctionType):
        home = thing.__globals__.get("__name__", "")  # functools.wraps changes __module__.
    else:
        owner = thing if inspect.isclass(thing) or inspect.isbuiltin(thing) else type(thing)
        home = owner.__module__ or ""
    return "torch" if is_module(thing) else FRAMEWORKS.get(home.partition(".")[0])


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def constants_in(code: CodeType) -> Iterator[Any]:
    for constant in code.co_consts:
        yield from constants_in(constant) if isinstance(constant, CodeType) else [constant]


def neighbours(thing: Any) -> Iterator[Any]:
    if isinstance(thing, partial):
        yield from (thing.func, *thing.args, *thing.keywords.values())
    elif callable(thing) and not inspect.isclass(thing):
        yield from (getattr(thing, name) for name in WRAPPED if hasattr(thing, name))
        if not inspect.isroutine(thing):
            yield getattr(type(thing), "forward", None) or type(thing).__call__
    if isinstance(thing, FunctionType) and not framework_of(thing):
        for cell in thing.__closure__ or ():
            with suppress(ValueError):  # It is not yet bound.
                yield cell.cell_contents
        known = thing.__globals__
        yield from (known[name] for name in names_in(thing.__code__) if name in known)


def by_plain_name(named: Iterator[tuple[str, Any]]) -> dict[str, Any]:
    return {name.replace(COMPILED_PREFIX, ""): each for name, each in named}


class Reach:
    def __init__(self, function: Any, module: ModuleType | None = None) -> None:
        self.callable = function
        found = {id(function): function}
        self.objects = [function]  # The nearest first.
        for thing in self.objects:
            for other in neighbours(thing) if len(found) < MOST_OBJECTS else ():
                if id(other) not in found:
                    found[id(other)] = other
                    self.objects.append(other)
        self.functions = [
            each
            for each in self.objects
            if isinstance(each, FunctionType) and not framework_of(each)
        ]
        self.models = [each for each in self.objects if is_module(each)]
        self.model = self.models[0] if self.models else None
        own = sys.modules.get(self.functions[0].__module__) if self.functions else None
        self.module = module or own
        # Where its globals may lie.
        self.namespaces = [each.__globals__ for each in self.functions]
        self.namespaces += [vars(self.module)] if self.module else []

    def compiled_forms(self) -> list["Reach"]:
        """What JITs have made of it in its module."""
        things = vars(self.module).values() if self.module else ()
        wrappers = (each for each in things if callable(each) and framework_of(each))
        return [Reach(w) for w in wrappers if any(each is self.callable for each in neighbours(w))]

    def home_name(self) -> str:
        return self.module.__name__ if self.module else "python"

    def parameters(self) -> dict[str, Any]:
        return {} if self.model is None else by_plain_name(self.model.named_parameters())

    def buffers(self) -> dict[str, Any]:
        return {} if self.model is None else by_plain_name(self.model.named_buffers())

    def submodules(self) -> dict[str, Any]:
        inner = getattr(self.model, "_orig_mod", self.model)
        found = {} if inner is None else by_plain_name(inner.named_modules())
        return {name: each for name, each in found.items() if name}
