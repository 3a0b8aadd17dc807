"""Reading a sound case, and making small changes to its candidate."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TOKEN = re.compile(
    r"0x[0-9a-fA-F]+u?|\d+\.\d*f?|\d+u?|\w+|\+\+|--|->|&&|\|\||>>|<<|[-+*/<>=!]=|\S", re.ASCII
)
TYPE = re.compile(r"float|double|char|int|summary|\w+_t")
OPERATORS = {
    "+": ["-"],
    "-": ["+"],
    "*": ["+", "/"],
    "/": ["*"],
    "%": ["/"],
    "+=": ["-=", "="],
    "*=": ["/=", "="],
    "^": ["|"],
    "&": ["|"],
    ">>": ["<<"],
    "&&": ["||"],
    "~": [""],
    "++": ["--"],
    "fmaxf": ["fminf"],
}
BOUNDS = {"<": ["<=", "+ 1 <"], "<=": ["<"], ">": [">=", "<"], "==": ["!="]}
FLOAT_CHANGE = 1.001


@dataclass(frozen=True)
class Case:
    """A file of tests/cases/sound, and where its candidate is defined."""

    name: str
    text: str
    options: list[str]
    candidate: str
    start: int
    body: int
    end: int

    @property
    def parameters(self) -> list[str]:
        head = self.text[self.start : self.body]
        return [part.strip() for part in head[head.index("(") + 1 : head.rindex(")")].split(",")]

    @property
    def result(self) -> str:
        return self.text[self.start : self.text.index(self.candidate, self.start)].strip()


@dataclass(frozen=True)
class Mutant:
    case: Case
    kind: str
    position: int
    old: str
    new: str

    @property
    def text(self) -> str:
        source = self.case.text
        return source[: self.position] + self.new + source[self.position + len(self.old) :]

    @property
    def definition(self) -> str:
        return self.text[self.case.start : self.case.end + len(self.new) - len(self.old)]

    def __str__(self) -> str:
        before = self.case.text[: self.position]
        line, column = before.count("\n") + 1, self.position - before.rindex("\n")
        return f"{self.case.name}:{line}:{column} `{self.old}` to `{self.new}`"


def read_case(file: Path) -> Case:
    text = file.read_text()
    options = shlex.split(text.split("// lockstep:")[1].splitlines()[0])
    candidate = options[options.index("--backward" if "--backward" in options else "--cand") + 1]
    # The cases close a function with a brace in the first column.
    found = re.search(rf"^\w+ {candidate}\([^{{]*(\{{).*?^\}}", text, re.MULTILINE | re.DOTALL)
    if not found:
        raise ValueError(f"{file} has no definition of {candidate}")
    return Case(file.name, text, options, candidate, found.start(), found.start(1), found.end())


def changed_constants(token: str) -> list[str]:
    if "." in token:
        return [f"{float(token.rstrip('f')) * FLOAT_CHANGE!r}{'f' if 'f' in token else ''}"]
    suffix = "u" if token.endswith("u") else ""
    number = int(token.rstrip("u"), 0)
    return [f"{other}{suffix}" for other in (number + 1, number - 1) if other >= 0]


def changes(token: str, previous: str) -> tuple[str, list[str]]:
    if token[0].isdigit():
        return "constant", changed_constants(token)
    if token in BOUNDS:
        return "bound", BOUNDS[token]
    is_pointer = token == "*" and (TYPE.fullmatch(previous) or previous == "sizeof")
    return "operator", [] if is_pointer else OPERATORS.get(token, [])


def mutants_of(case: Case) -> Iterator[Mutant]:
    previous = ""
    for token in TOKEN.finditer(case.text, case.body, case.end):
        kind, replacements = changes(token[0], previous)
        for new in replacements:
            yield Mutant(case, kind, token.start(), token[0], new)
        previous = token[0]
