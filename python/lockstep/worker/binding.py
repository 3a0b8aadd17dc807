"""Which C parameter each Python parameter stands for, and where returned values belong."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lockstep.values.model import Unusable
from lockstep.worker.convert import Type, innermost
from lockstep.worker.function import EXTRA, Function

RESULT = "result"
ADDRESSES = ("string", "pointer")


@dataclass
class Slot:
    """A parameter of the C function, or its result."""

    name: str
    direction: str
    type: Type
    position: int | None = None

    def is_by_value(self) -> bool:
        return bool(self.type["kind"] != "pointer")


def find_name(name: Any, names: Iterable[str]) -> str | None:
    """Case, and underscores at either end, are ignored where that leaves no doubt."""
    alike = [other for other in names if other.strip("_").lower() == str(name).strip("_").lower()]
    return name if name in alike else alike[0] if len(alike) == 1 else None


def bind_parameters(function: Function, names: list[str]) -> dict[str, str]:
    """From the function's keywords to the names that they stand for."""
    bound = {}
    for parameter in function.named_parameters():
        if found := find_name(parameter.name, names):
            bound[parameter.name] = found
    return bound


def bind_in_order(
    function: Function, bound: dict[str, str], left: list[str], fixed: list[str]
) -> None:
    """Gives the inputs that no name took to the parameters that found none.

    A file may hold more than the function wants, so `fixed` ones displace no default.
    """
    for parameter in function.parameters:
        if parameter.kind is parameter.VAR_POSITIONAL:
            extra = [name for name in left if name not in fixed]
            bound.update({f"{EXTRA}{position}": name for position, name in enumerate(extra)})
        elif parameter.kind <= parameter.POSITIONAL_OR_KEYWORD and parameter.name not in bound:
            if left and (left[0] not in fixed or parameter.default is parameter.empty):
                bound[parameter.name] = left.pop(0)


def complete(function: Function, bound: dict[str, str], names: list[str]) -> dict[str, str]:
    """Refuses a parameter that is left without a value, and gives **kwargs the rest."""
    for parameter in function.named_parameters():
        if parameter.name not in bound and parameter.default is parameter.empty:
            raise Unusable(
                f"parameter {parameter.name} of {function.name} binds to nothing; "
                f"the names that would are: {', '.join(names) or 'none'}"
            )
    if function.takes_any_keyword() and not function.is_nameless:
        bound.update({name: name for name in names if name not in bound.values()})
    return bound


def list_names(slots: list[Slot]) -> str:
    return ", ".join(slot.name for slot in slots) or "nothing"


@dataclass
class Returns:
    """What a function may return. `choices` go from the longest to what it cannot leave out."""

    choices: list[list[Slot]]
    keys: dict[str, Slot]

    def assign(self, returned: Any) -> list[tuple[Slot, Any]]:
        single = next((slots[0] for slots in self.choices if len(slots) == 1), None)
        fields = innermost(single.type).get("fields", {}) if single else {}
        if isinstance(returned, dict) and not (fields and set(returned) == set(fields)):
            return self.assign_by_key(returned)
        is_several = isinstance(returned, tuple) or (isinstance(returned, list) and not single)
        values = list(returned) if is_several else [] if returned is None else [returned]
        for slots in self.choices:
            if len(slots) == len(values):
                return list(zip(slots, values))
        # A struct as a tuple of its fields, or None for a null pointer.
        is_address = single and single.position is None and single.type["kind"] in ADDRESSES
        if single and (fields if values else is_address):
            return [(single, returned)]
        wanted = dict.fromkeys(f"{len(slots)} ({list_names(slots)})" for slots in self.choices)
        raise Unusable(
            f"it returned {len(values)} value{'' if len(values) == 1 else 's'}, but C needs "
            f"{' or '.join(wanted)}: return them in that order, or in a dict by name"
        )

    def assign_by_key(self, returned: dict[Any, Any]) -> list[tuple[Slot, Any]]:
        assigned = []
        for key, value in returned.items():
            name = find_name(key, self.keys)
            if name is None:
                raise Unusable(
                    f"it returned the key {key!r}, which binds to nothing; "
                    f"the keys that would are: {list_names(self.choices[0])}"
                )
            assigned.append((self.keys[name], value))
        given = [slot for slot, _ in assigned]
        if missing := [slot for slot in self.choices[-1] if slot not in given]:
            raise Unusable(f"the dict that it returned lacks {list_names(missing)}")
        return assigned


class Binding:
    """A Python function as a C prototype sees it."""

    def __init__(self, function: Function, signature: dict[str, Any], is_strict: bool) -> None:
        self.parameters = [
            Slot(parameter["name"], parameter["direction"], parameter["type"], position)
            for position, parameter in enumerate(signature["parameters"])
        ]
        by_name = {slot.name: slot for slot in self.parameters}
        bound = bind_parameters(function, list(by_name))
        unbound = [each for each in signature["parameters"] if each["name"] not in bound.values()]
        inputs = [each for each in unbound if each["direction"] != "out" and not each["size"]]
        fixed = [each["name"] for each in inputs if each["fixed"] and is_strict]
        left = [each["name"] for each in inputs if is_strict or not each["fixed"]]
        # Names that the user did not choose mean nothing, but C's order may not be Python's.
        if is_strict or function.is_nameless and len(left) == 1:
            bind_in_order(function, bound, left, fixed)
        elif function.is_nameless and unbound and not bound:
            raise Unusable(f"{function.name} does not name its parameters: wrap it in a def")
        complete(function, bound, list(by_name))
        self.unused = [name for name in fixed if name not in bound.values()]
        self.taken = {keyword: by_name[name] for keyword, name in bound.items()}

        outputs = [slot for slot in self.parameters if slot.direction != "in"]
        # An output that the function takes may be changed in place, and need not be returned.
        unseen = [slot for slot in outputs if slot.name not in bound.values()]
        written = [slot for slot in outputs if slot in unseen or slot.direction == "out"]
        result_type = signature["result"] or {"kind": "void" if unseen else "any"}
        self.result = Slot(RESULT, "out", result_type)
        first = [] if result_type["kind"] == "void" else [self.result]
        keys = {key: slot for slot in first for key in (RESULT, "ret", "return")}
        keys.update({slot.name: slot for slot in outputs})
        self.returns = Returns([first + outputs, first + written, first + unseen], keys)
