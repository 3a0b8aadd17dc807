"""Loading the user's file or module."""

import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from lockstep.values.model import Unusable
from lockstep.worker.checkout import prefer_checkout_of


def describe_failure(problem: BaseException, file: Path) -> str:
    """Python's traceback, from where it enters the file."""
    trace = problem.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != str(file):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(problem), problem, trace)).rstrip()


def import_by_name(name: str, folder: Path) -> ModuleType:
    """As `python -m` would in that folder."""
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(name)
    except BaseException as problem:
        missing = problem.name if isinstance(problem, ModuleNotFoundError) else None
        if missing and f"{name}.".startswith(f"{missing}."):
            raise Unusable(f"there is no file {folder / name}, and no module {missing}") from None
        trace = "".join(traceback.format_exception(problem)).rstrip()
        raise Unusable(f"the import failed:\n{trace}") from problem


def import_framework(name: str) -> None:
    try:
        importlib.import_module(name)
    except ImportError as problem:
        raise Unusable(f"it takes tensors, but {name} cannot be imported: {problem}") from problem


def load_module(name: str) -> ModuleType:
    file = Path(name).absolute().parent.resolve() / Path(name).name
    if not file.is_file():
        if file.suffix != ".py" and all(part.isidentifier() for part in file.name.split(".")):
            return import_by_name(file.name, file.parent)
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


def set_up(module: ModuleType | None, name: str | None) -> bool:
    """Whether the module has the function."""
    if not name or not callable(function := getattr(module, name, None)):
        return False
    try:
        function()
    except Exception as problem:
        raise Unusable(f"--setup {name} raised {problem!r}") from problem
    return True


def find_callable(module: ModuleType | None, name: str) -> Callable[..., Any]:
    found: Any = module
    for part in name.split("."):
        found = getattr(found, part, None)
    if callable(found):
        function: Callable[..., Any] = found
        return function
    names = vars(module) if module else {}
    own = [
        key
        for key, value in names.items()
        if callable(value) and getattr(value, "__module__", None) == names["__name__"]
    ]
    others = f"; those that exist are {', '.join(own)}" if own else ", or any other"
    raise Unusable(f"there is no function {name}{others}")
