"""Help, its copies in the docs, and mistakes on the command line."""

import re
import subprocess

import pytest

COMMANDS = ["check", "diff", "bisect", "reduce", "merge"]


def options_of(lockstep, command):
    lines = re.findall(
        r"^  (-[\w-]+)(?:, (--[\w-]+))?", lockstep.text(command, "--help", status=0), re.MULTILINE
    )
    names = {name for line in lines for name in line if name}
    assert "--json" in names
    return names


@pytest.mark.parametrize(
    ("page", "entry"),
    [("reference/options.md", r"^\| (`-.*?) \| "), ("lockstep.1", r"^\.TP\n(\\fB-.*)")],
)
def test_the_docs_list_exactly_the_options_that_exist(lockstep, page, entry):
    text = (lockstep.root / "docs" / page).read_text().replace("\\-", "-")
    entries = " ".join(re.findall(entry, text, re.MULTILINE))
    documented = set(re.findall(r"(?:`|\\fB)(-[\w-]+)", entries))
    assert documented == set().union(*(options_of(lockstep, command) for command in COMMANDS))


def complete(lockstep, *words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _lockstep'
    file = lockstep.root / "harness/cli/lockstep.bash"
    command = ["bash", "-c", script + '; echo "${COMPREPLY[@]}"', file, lockstep.command, *words]
    return set(subprocess.check_output(command, text=True).split())


@pytest.mark.parametrize("command", COMMANDS)
def test_completion_offers_each_command_and_its_options(lockstep, command):
    assert command in complete(lockstep, command[0])
    assert complete(lockstep, command, "-") == options_of(lockstep, command)


def test_completion_offers_choices_and_leaves_files_to_bash(lockstep):
    assert complete(lockstep, "check", "--loss", "m") == {"mean"}
    assert complete(lockstep, "check", "") == set()


def test_help_fits_a_terminal_and_shows_only_the_commands_own_options(lockstep):
    for command in COMMANDS:
        assert max(map(len, lockstep.text("help", command, status=0).splitlines())) <= 80
        assert command in lockstep.text("--help", status=0)
    assert "--raw" in options_of(lockstep, "diff") - options_of(lockstep, "check")
    assert re.fullmatch(r"lockstep \d+\.\d+\.\d+\n", lockstep.text("--version", status=0))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Usage"),
        (["chek"], "did you mean check?"),
        (["check"], "nothing to check"),
        (["check", "a.c", "--cases", "many"], "--cases needs a whole number"),
        (["check", "a.c", "--timout", "1"], "did you mean --timeout?"),
        (["check", "a.c", "--json", "-", "--junit", "-"], "both write to standard output"),
        (["diff", "a.npy"], "two files"),
        (["diff", "a", "b", "--fn", "f"], "not an option of this command"),
        (["merge"], "every shard"),
    ],
)
def test_a_mistake_exits_2_and_says_what_is_wrong(lockstep, words, message):
    done = lockstep.run(*words, status=2)
    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    "words",
    [
        ["check", "--json", "a.c", "b.c"],
        ["check", "b.c", "--emit-test", "a.c"],
        ["diff", "a.txt", "b.c", "--html", "./a.txt"],
    ],
)
def test_output_never_overwrites_an_input(lockstep, words):
    source = "int f(int x) { return x; }\n"
    files = [lockstep.write(name, source) for name in ("a.c", "b.c", "a.txt")]
    assert "would overwrite" in lockstep.text(*words, status=2)
    assert all(file.read_text() == source for file in files)
