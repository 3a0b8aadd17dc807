"""The manual's commands run, its code compiles, and its links lead somewhere."""

import os
import re
import shutil
import subprocess

import pytest
from pages import PAGES, ROOT, blocks, broken_links, commands, first_missing, links

SOURCE_FOLDERS = ["bench", "docs", "examples", "include", "tests"]
POINTER = re.compile(r"\bdocs/[\w/-]+\.md")
SNIPPETS = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in PAGES
    for number, code in enumerate(blocks(page.read_text(), "c"), 1)
    if code.startswith("#include")
]


def name(page):
    return page.name


@pytest.fixture
def shell(lockstep):
    """Runs a line in a scratch copy of the repository, with the command on PATH."""
    checkout = lockstep.folder / "checkout"
    for folder in SOURCE_FOLDERS:
        if (ROOT / folder).exists():
            shutil.copytree(ROOT / folder, checkout / folder, ignore=shutil.ignore_patterns(".*"))
    (checkout / "build").symlink_to(lockstep.build)
    environment = {**os.environ, "PATH": f"{lockstep.build}:{os.environ['PATH']}"}

    def run(line):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", line],
            cwd=checkout,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
            check=False,
        )

    run.folder = checkout
    return run


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page.read_text())], ids=name)
def test_commands_do_what_the_page_shows(page, shell):
    for command in commands(page.read_text()):
        done = shell(command.line)
        if done.stdout.startswith("SKIP") and done.returncode != command.status:
            pytest.skip(done.stdout.splitlines()[0])
        transcript = f"$ {command.line}\n{done.stdout}"
        assert done.returncode == command.status, transcript
        assert first_missing(command.shown, done.stdout) is None, transcript


@pytest.mark.parametrize("code", SNIPPETS)
def test_code_compiles_and_whole_programs_succeed(code, shell):
    (shell.folder / "snippet.c").write_text(code)
    line = "cc -Wall -Wextra -Werror -Iinclude snippet.c"
    if re.search(r"^(int main|Test)\(", code, re.MULTILINE):
        line += " -Lbuild -llockstep -lcriterion -lm -o snippet && LD_LIBRARY_PATH=build ./snippet"
    else:
        line += " -c"
    done = shell(line)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_resolve(page):
    assert broken_links(page) == []


def test_links_resolve_in_an_installed_copy(lockstep):
    subprocess.run(["cmake", "--install", lockstep.build, "--prefix", lockstep.folder], check=True)
    manual = lockstep.folder / "share/doc/lockstep"
    # Pages on the internals may link to the source, which is not installed.
    pages = [manual / page.relative_to(ROOT) for page in PAGES if page.parent.name != "internals"]
    assert [link for page in pages for link in broken_links(page)] == []


def test_the_code_points_to_pages_that_exist():
    folders = ["bench", "docs", "harness", "include"]
    found = [file for folder in folders for file in (ROOT / folder).rglob("*")]
    files = [file for file in found if file.is_file() and file.suffix != ".pyc"]
    named = {page for file in files for page in POINTER.findall(file.read_text(errors="replace"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()


def test_output_that_went_stale_is_noticed():
    (command,) = commands("```console\n$ check\nFAIL  f (case 2)\n  ...\n  n = 1, x = ...\n```")
    assert command.status == 1
    assert first_missing(command.shown, "FAIL  f (case 9)\n  note\n  n = 1, x = [1]") is None
    assert first_missing(command.shown, "FAIL  f (case 2)\n  n = 2, x = [1]") == "  n = 1, x = ..."
    assert first_missing(command.shown, "  n = 1, x = [1]\nFAIL  f (case 2)") == "  n = 1, x = ..."


def test_a_missing_page_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `title`\n[a](#a-title) [b](page.md#gone) [c](gone.md)\n")
    assert broken_links(page) == ["page.md#gone", "gone.md#"]
