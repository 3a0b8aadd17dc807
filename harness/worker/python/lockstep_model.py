"""Loading the user's file, and reading what its functions take."""

import importlib.machinery
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from lockstep_checkout import prefer_checkout_of
from lockstep_wire import Unusable

Parameter = inspect.Parameter


def describe_failure(problem: BaseException, file: Path) -> str:
    """Python's traceback, from where it enters the file."""
    trace = problem.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != str(file):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(problem), problem, trace)).rstrip()


def load_module(name: str) -> ModuleType:
    file = Path(name).absolute().parent.resolve() / Path(name).name
    if not file.is_file():
        raise Unusable(f"there is no file {file}")
    sys.path.insert(0, str(file.parent))
    sys.argv = [str(file)]
    package = prefer_checkout_of(file)
    own_name = f"lockstep_{file.stem}_file"
    plain_name = own_name if file.stem in sys.modules else file.stem
    # Within its package, so that relative imports work, but not in the place of the package's copy.
    module_name = f"{package}.{own_name}" if package else plain_name
    loader = importlib.machinery.SourceFileLoader(module_name, str(file))
    spec = importlib.machinery.ModuleSpec(module_name, loader, origin=str(file))
    spec.has_location = True
    module = importlib.util.module_from_spec(spec)
    sys.modules[module_name] = sys.modules[plain_name] = module
    try:
        # Cached bytecode misses an edit that keeps the size and falls in the same second.
        exec(loader.source_to_code(file.read_bytes(), str(file)), vars(module))  # noqa: S102
    except BaseException as problem:
        raise Unusable(f"the import failed:\n{describe_failure(problem, file)}") from problem
    return module


def find_callable(module: ModuleType, name: str) -> Callable[..., Any]:
    found: Any = module
    for part in name.split("."):
        found = getattr(found, part, None)
    if callable(found):
        function: Callable[..., Any] = found
        return function
    own = [
        key
        for key, value in vars(module).items()
        if callable(value) and getattr(value, "__module__", None) == module.__name__
    ]
    others = f"; those that exist are {', '.join(own)}" if own else ", or any other"
    raise Unusable(f"there is no function {name}{others}")


def is_from_torch(thing: Any) -> bool:
    home = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    return isinstance(home, str) and home.partition(".")[0] == "torch"


def annotated_form(annotation: Any) -> str | None:
    """One of "torch", "numpy" and "python"; None where the annotation does not say."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    if "Tensor" in text:
        return "torch"
    if "ndarray" in text.lower():
        return "numpy"
    return "python" if text in ("float", "complex") else None


class Function:
    """A callable, with its parameters and the form in which each wants its numbers."""

    def __init__(self, module: ModuleType, name: str) -> None:
        self.name = name
        self.call = find_callable(module, name)
        torch = sys.modules.get("torch")
        is_layer = torch is not None and isinstance(self.call, torch.nn.Module)
        described = getattr(self.call, "forward") if is_layer else self.call  # noqa: B009
        try:
            signature = inspect.signature(described)
        except ValueError as problem:
            raise Unusable(f"{name} does not name its parameters: wrap it in a def") from problem
        self.parameters = list(signature.parameters.values())
        self.forms = {p.name: annotated_form(p.annotation) for p in self.parameters}

        annotated = set(self.forms.values()) & {"torch", "numpy"}
        home = inspect.getmodule(inspect.unwrap(described)) or module
        uses_torch = any(map(is_from_torch, [home, self.call, *vars(home).values()]))
        wants_torch = "torch" in annotated if annotated else is_layer or uses_torch
        self.form = "torch" if wants_torch else "numpy"

    def form_of(self, parameter: str) -> str:
        return self.forms.get(parameter) or self.form

    def named_parameters(self) -> list[Parameter]:
        return [p for p in self.parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]

    def takes_any_keyword(self) -> bool:
        return any(p.kind is p.VAR_KEYWORD for p in self.parameters)

    def call_by_name(self, arguments: dict[str, Any]) -> Any:
        keywords = dict(arguments)
        unnamed = [p for p in self.parameters if p.kind is p.POSITIONAL_ONLY]
        return self.call(*[keywords.pop(p.name, p.default) for p in unnamed], **keywords)
