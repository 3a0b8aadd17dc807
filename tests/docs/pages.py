"""Reads the manual: its pages, their fenced blocks, and what those promise."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# What differs from one machine or run to the next.
UNSTABLE = re.compile(
    r"""
    (?<=-)[0-9a-f]{12}(?=\.case)        # the hash of a saved case
    | (?<=CPU\ ).*(?=\)$)               # the CPU's model
    | \ \[[^\]]*\d+\.\d+\.\d+[^\]]*\]$  # a compiler's version
    | \(case\ \d+[^)]*\)                # how soon the search came upon a fault
    | \b[\d.]+\ ?(?:[nuµm]?s|x)\b       # a time, or a ratio of two
    """,
    re.VERBOSE,
)


@dataclass
class Command:
    line: str
    shown: list = field(default_factory=list)

    @property
    def status(self):
        verdicts = {line.split()[0] for line in self.shown if line[:1].strip()}
        return 2 if "ERROR" in verdicts else 1 if "FAIL" in verdicts else 0


def blocks(text, language):
    return [body for name, body in FENCE.findall(text) if name == language]


def commands(text):
    """The commands of the console blocks, each with the output shown under it.

    A C block whose first line is `// NAME.c` becomes a command that saves it as that file.
    """
    found = []
    for language, block in FENCE.findall(text):
        if language == "c" and (file := re.match(r"// (\w+\.c)\n", block)):
            found.append(Command(f"printf %s {shlex.quote(block)} > {file[1]}"))
        elif language == "console":
            assert block.startswith("$ "), f"a console block starts with a command:\n{block}"
            for line in block.replace("\\\n", "").splitlines():
                if line.startswith("$ "):
                    found.append(Command(line.removeprefix("$ ")))
                elif line.strip():
                    found[-1].shown.append(line)
    return found


def first_missing(shown, output):
    """The first shown line that the output lacks, in that order. `...` stands for any text."""

    def steady(line):
        return " ".join(UNSTABLE.sub("*", line).split())

    remaining = map(steady, output.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, steady(line).split("...")))
        if pattern != ".*" and not any(re.fullmatch(pattern, actual) for actual in remaining):
            return line
    return None


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The page's relative links, as pairs of a file and an anchor, which may be empty."""
    prose = re.sub(r"`[^`]*`", "code", FENCE.sub("", page.read_text()))
    targets = [target.partition("#") for target in re.findall(r"\]\(([^):\s]+)\)", prose)]
    return [((page.parent / file).resolve() if file else page, at) for file, _, at in targets]


def broken_links(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
