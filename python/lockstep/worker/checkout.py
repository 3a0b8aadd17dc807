"""Making a file import the code of its own checkout, whichever other copy is installed."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from lockstep.values.model import Unusable


def location_of(spec: ModuleSpec | None) -> Path | None:
    """The folder of a package, or the file of a module."""
    if spec and spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations))).resolve()
    return Path(spec.origin).resolve() if spec and spec.has_location and spec.origin else None


def package_folders(file: Path) -> list[Path]:
    """Those of the packages that hold the file, the outermost first."""
    folders: list[Path] = []
    for folder in file.parents:
        if not folder.name.isidentifier() or not (folder / "__init__.py").is_file():
            break
        folders.insert(0, folder)
    return folders


class CheckoutFinder:
    """Goes before all other finders, since an editable install may bring one of its own."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.homes: dict[str, Path] = {}  # Of top-level names, the folder that holds our copy.

    def counterpart(self, found: Path) -> Path | None:
        """Our copy of what an import found, if that lies in a tree that has a twin of our file."""
        for their_root in list(found.parents)[:2]:  # The second, for a package under src/.
            for our_root in self.file.parents:
                ours = our_root / found.relative_to(their_root)
                twin = their_root / self.file.relative_to(our_root)
                if our_root != their_root and ours.exists() and twin.is_file():
                    return ours
        return None

    def find_elsewhere(self, name: str) -> ModuleSpec | None:
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        return next(filter(None, (each.find_spec(name, None) for each in others)), None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None:
            is_ours = name.partition(".")[0] in self.homes
            return PathFinder.find_spec(name, path, target) if is_ours else None
        if name not in self.homes:
            usual = self.find_elsewhere(name)
            found = location_of(usual)
            ours = found and self.counterpart(found)
            if not ours:
                return usual
            self.homes[name] = ours.parent
        spec = PathFinder.find_spec(name, [str(self.homes[name])])
        if spec and spec.submodule_search_locations:
            # A namespace package would look for its folders again, all over sys.path.
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec


def prefer_checkout_of(file: Path) -> str:
    """Returns the name of the file's package, or "" if it is in none."""
    finder = CheckoutFinder(file)
    folders = package_folders(file)
    for folder in folders[:1] or file.parents:
        loaded = location_of(getattr(sys.modules.get(folder.name), "__spec__", None))
        if loaded and finder.counterpart(loaded) == folder:
            raise Unusable(
                f"{folder.name} was loaded from {loaded} before {file} could be: use --python to "
                "name an interpreter that has this copy installed"
            )
    sys.meta_path.insert(0, finder)
    if not folders or folders[0].name in sys.modules:
        return ""
    finder.homes[folders[0].name] = folders[0].parent
    sys.path.append(str(folders[0].parent))
    return ".".join(folder.name for folder in folders)
