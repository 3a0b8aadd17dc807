"""Whether a mutant changes behaviour, by a differential run that shares no code with lockstep."""

import os
import re
import subprocess
from enum import Enum
from pathlib import Path

from mutation_source import Case, Mutant

DRIVER = Path(__file__).with_suffix(".c")
COMPILE = ["cc", "-w", "-march=native", "-ffp-contract=off", "-fno-sanitize-recover=all"]
# The first build watches what a caller could see: outputs, and the memory around its buffers.
# The second also watches the function's own arrays.
OUTSIDE = ["-O3", "-fsanitize=address", "--param=asan-stack=0", "--param=asan-globals=0"]
INSIDE = ["-O1", "-fsanitize=address,bounds"]
LONGEST = "300"


class Effect(Enum):
    SAME = "same"
    ROUNDING = "rounding"
    LATENT = "latent"  # It overruns an array of its own, and no caller could tell.
    CHANGED = "changed"


def bounds(case: Case, name: str, default: tuple[str, str]) -> tuple[str, str]:
    for option in case.options:
        if found := re.fullmatch(rf"{name}(?:\[.*\])?=(.+)\.\.(.+)", option):
            return found[1], found[2]
    return default


def declare(case: Case, parameter: str) -> tuple[str, str]:
    """C that makes one argument, and the expression that passes it."""
    found = re.fullmatch(r"(?:const )?(.+?) (\*?)(\w+)((?:\[\w+\])*)", parameter)
    if not found:
        raise ValueError(f"{case.name}: cannot read the parameter '{parameter}'")
    kind, star, name, extents = found.groups()
    if kind == "size_t":
        low, high = bounds(case, name, ("0", LONGEST))
        return f"size_t {name} = any_size({low}, {high});", name
    length = next(part.split()[1] for part in [*case.parameters, "size_t 1"] if "size_t" in part)
    count = " * ".join(re.findall(r"\w+", extents))
    count = count or (length if star and not kind.startswith("struct") else "1")
    size = f"{count} * sizeof({kind})"
    low, high = bounds(case, name, ("-INFINITY", "INFINITY"))
    if "--backward" in case.options and star and not parameter.startswith("const"):
        made = f"calloc(1, {size})"  # Input gradients start at zero.
    elif kind == "float":
        made = f"any_floats(seen, {count}, {low}, {high})"
    else:
        made = f"any_bytes({size})"
    line = f"void *{name} = watch(seen, {made}, {size}, {int(kind == 'float')});"
    return line, name if star or extents else f"*({kind} *){name}"


def caller(case: Case) -> str:
    declared = [declare(case, parameter) for parameter in case.parameters]
    lines = sorted((line for line, _ in declared), key=lambda line: not line.startswith("size_t"))
    if "--alias" in case.options:
        lines.append(f"if (lrand48() % 2) {case.options[case.options.index('--alias') + 1]};")
    for kind, name in re.findall(r"^(\w+) (\w+) = ", case.text, re.MULTILINE):
        lines.append(f"{name} = ({kind})lrand48();")
    call = f"variants[mutant]({', '.join(passed for _, passed in declared)});"
    results = [(case.result, call)] if case.result != "void" else []
    lines += [] if results else [call]
    for kind, value in results + re.findall(r"^(\w+) (\w+) = ", case.text, re.MULTILINE):
        place = f"watch(seen, malloc(sizeof({kind})), sizeof({kind}), {int(kind == 'float')})"
        lines.append(f"*({kind} *){place} = {value};")
    return "void call(outcome *seen, int mutant) {\n" + "\n".join(lines) + "\n}\n"


def build(case: Case, mutants: list[Mutant], folder: Path) -> None:
    """Two programs for all of a case's mutants, which count from 1."""
    names = [f"mutant_{number}" for number in range(1, len(mutants) + 1)]
    parts = [f'#include "{DRIVER.name}"', case.text]
    parts += [m.definition.replace(case.candidate, n, 1) for m, n in zip(mutants, names)]
    table = ", ".join([case.candidate, *names])
    parts += [f"static __typeof__({case.candidate}) *variants[] = {{{table}}};", caller(case)]
    (folder / "mutants.c").write_text("\n".join(parts))
    for program, flags in ("outside", OUTSIDE), ("inside", INSIDE):
        command = [*COMPILE, *flags, "-I", str(DRIVER.parent), str(folder / "mutants.c"), "-lm"]
        subprocess.run([*command, "-o", folder / program], check=True)
    if effect(folder, 0) is not Effect.SAME:
        raise RuntimeError(f"{case.name}: the candidate differs from itself")


def effect(folder: Path, number: int) -> Effect:
    seen = observe(folder / "outside", number)
    if seen is not Effect.CHANGED and observe(folder / "inside", number) is Effect.CHANGED:
        return Effect.LATENT
    return seen


def observe(program: Path, number: int) -> Effect:
    environment = {**os.environ, "ASAN_OPTIONS": "symbolize=0:detect_leaks=0:quarantine_size_mb=1"}
    done = subprocess.run(
        [program, str(number)], capture_output=True, text=True, env=environment, check=False
    )
    return Effect(done.stdout.strip()) if done.returncode == 0 else Effect.CHANGED
