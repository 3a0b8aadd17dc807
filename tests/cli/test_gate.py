"""Folders of checks as a gate: selection, shards, and the recipes of docs/guides/ci-gates.md."""

import json
import os
import platform
import re
import shutil
import subprocess

import pytest

SOUND = "// lockstep: --fn f --cases 30\nint f(int x) { return x; }\n"
FAULTY = (
    "// lockstep: --ref f --cand g\n"
    "int f(int x) { return x; }\nint g(int x) { return x % 64 == 37 ? 0 : x; }\n"
)


@pytest.fixture
def kernels(lockstep):
    for name, source in [("a/k.c", SOUND), ("b/k.c", FAULTY), ("c.c", SOUND), ("cc.c", FAULTY)]:
        lockstep.write(f"kernels/{name}", source)
    lockstep.write("kernels/no_directive.c", "not even C")
    return lockstep.folder / "kernels"


def findings(report):
    fields = ("name", "verdict", "cases", "input")
    return [tuple(check.get(field) for field in fields) for check in report["checks"]]


def listed(lockstep, *words):
    return lockstep.run("check", "--list", *words, status=0).stdout.splitlines()


def test_list_and_filter_choose_by_name_part_path_or_glob(lockstep, kernels):
    assert listed(lockstep, kernels, "kernels/c.c") == ["a/k.c:f", "b/k.c:g", "c.c:f", "cc.c:g"]
    assert listed(lockstep, "kernels", "--filter", "c.c") == ["c.c:f", "cc.c:g"]
    assert listed(lockstep, "kernels", "--filter", "kernels/b/*") == ["b/k.c:g"]
    assert listed(lockstep, "kernels", "--filter", "f*", "--filter", "cc") == [
        "a/k.c:f",
        "c.c:f",
        "cc.c:g",
    ]
    lockstep.write("kernels/cc.c", SOUND)
    assert listed(lockstep, "kernels", "--filter", "c.c:f") == ["c.c:f"]
    assert "matches none" in lockstep.text("check", "kernels", "--filter", "zzz", status=2)


def test_a_folder_without_checks_is_an_error(lockstep):
    lockstep.write("empty/k.c", "int f(int x) { return x; }")
    assert "no checks in empty" in lockstep.text("check", "empty", status=2)
    assert "no checks in empty" in lockstep.text("check", "empty", "--list", status=2)


def test_findings_depend_neither_on_jobs_nor_on_where_the_checkout_lies(lockstep, kernels):
    one = lockstep.report("check", "kernels", "-j1", "--out", "one", status=1)
    moved = shutil.copytree(kernels, lockstep.folder / "deep/down/renamed")
    assert findings(lockstep.report("check", ".", "-j4", cwd=moved, status=1)) == findings(one)


@pytest.mark.parametrize("jobs", [1, 4])
def test_fail_fast_skips_all_after_the_first_failure(lockstep, kernels, jobs):
    checks = lockstep.report("check", kernels, "--fail-fast", "-j", jobs, status=1)["checks"]
    assert [check["verdict"] for check in checks] == ["pass", "mismatch", "skipped", "skipped"]


def test_xfail_holds_only_while_the_check_finds_a_mismatch(lockstep):
    marked = FAULTY.replace("--cand g", "--cand g --xfail 'rounds 37'")
    lockstep.write("k.c", marked)
    assert lockstep.check("k.c", status=0)["verdict"] == "xfail"
    assert "rounds 37" in lockstep.text("check", "k.c", status=0)
    lockstep.write("k.c", marked.replace("? 0", "? x"))
    assert "remove --xfail" in lockstep.text("check", "k.c", status=1)
    lockstep.write("k.c", marked + "syntax error")
    assert lockstep.check("k.c", status=2)["verdict"] == "error"


def test_requires_skips_visibly_without_compiling(lockstep):
    here, elsewhere = ("sse2", "neon") if platform.machine() == "x86_64" else ("neon", "sse2")
    lockstep.write("k/a.c", f"// lockstep: --requires {elsewhere}\n#include <absent.h>\n")
    lockstep.write("k/b.c", SOUND.replace("--fn", f"--requires {here} --fn"))
    checks = lockstep.report("check", "k", status=0)["checks"]
    assert [check["verdict"] for check in checks] == ["skipped", "pass"]
    assert f"requires {elsewhere}" in lockstep.text("check", "k/a.c", status=2)


def test_merge_takes_only_the_whole_of_one_run(lockstep, kernels):
    def shard(index, name, *words, status):
        lockstep.run("check", *words, "--shard", f"{index}/2", "--json", name, status=status)

    moved = shutil.copytree(kernels, lockstep.folder / "moved")
    shard(1, "1.json", "kernels", status=0)
    shard(2, "2.json", moved, "-j1", "--out", "other", status=1)
    shard(2, "seed.json", "kernels", "--seed", 5, status=1)
    (kernels / "c.c").write_text(SOUND + "/* a later commit */")
    shard(2, "edited.json", "kernels", status=1)
    merged = lockstep.report("merge", "2.json", "1.json", status=1)
    assert [check["name"] for check in merged["checks"]] == listed(lockstep, "kernels")
    for files in (["1.json"], ["1.json"] * 2, ["1.json", "seed.json"], ["1.json", "edited.json"]):
        assert lockstep.run("merge", *files, status=2).stdout == ""


def test_an_empty_shard_passes(lockstep, kernels):
    assert lockstep.report("check", kernels, "--shard", "5/5", status=0)["checks"] == []


def recipe(lockstep, heading):
    page = (lockstep.root / "docs/guides/ci-gates.md").read_text()
    return re.search(rf"### {heading}\n.*?```\w+\n(.*?)```", page, re.DOTALL)[1]


def shell(lockstep, script):
    path = f"{lockstep.build}:{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PARALLEL_HOME": str(lockstep.folder)}
    command = ["bash", "-ec", script]
    return subprocess.run(command, cwd=lockstep.folder, env=environment, check=False).returncode


@pytest.mark.no_sanitize
def test_the_parallel_recipe_gives_the_verdicts_of_one_run(lockstep):
    for file in sorted(lockstep.root.glob("tests/cases/*/*.c"))[::4]:
        lockstep.write(f"kernels/{file.parent.name}/{file.name}", file.read_bytes())
    status = shell(lockstep, recipe(lockstep, "GNU parallel"))
    assert status != 0
    assert "<failure" in (lockstep.folder / "junit.xml").read_text()
    merged = lockstep.report("merge", *lockstep.folder.glob("shard-*.json"), status=status)
    shutil.rmtree(lockstep.folder / ".lockstep/failures")
    whole = lockstep.report("check", "kernels", status=status)
    assert [row[:2] for row in findings(merged)] == [row[:2] for row in findings(whole)]


@pytest.mark.no_sanitize
def test_the_ctest_recipe_is_red_until_the_kernels_are_sound(lockstep, kernels):
    start = "cmake_minimum_required(VERSION 3.21)\nproject(gate NONE)\nenable_testing()\n"
    lockstep.write("CMakeLists.txt", start + recipe(lockstep, "CTest"))
    assert shell(lockstep, "cmake -S . -B build") == 0
    assert shell(lockstep, "ctest --test-dir build -j2") != 0
    assert (lockstep.folder / "build/junit.xml").read_text().count("<failure") == 2
    for name in ("b/k.c", "cc.c"):
        (kernels / name).write_text(FAULTY.replace("? 0", "? x"))
    assert shell(lockstep, "ctest --test-dir build -j2") == 0
    assert json.loads((lockstep.folder / "build/shard-2.json").read_text())["verdict"] == "pass"


@pytest.mark.parametrize("mistake", [["--filter", "nope"], ["--nope"]])
def test_a_run_that_cannot_start_replaces_green_reports(lockstep, mistake):
    lockstep.write("k.c", SOUND)
    names = ["r.json", "r.xml", "r.html", "r.dot"]
    reports = ["--json=r.json", "--junit", "r.xml", "--html", "r.html", "--dot", "r.dot"]
    lockstep.run("check", "k.c", *reports, status=0)
    assert "left as it was" not in lockstep.text("check", "k.c", *mistake, *reports, status=2)
    as_json, junit, html, _ = ((lockstep.folder / name).read_text() for name in names)
    (check,) = json.loads(as_json)["checks"]
    assert check["verdict"] == "error"
    assert all("nope" in text for text in (check["summary"], junit, html))
    assert 'errors="1"' in junit
    lockstep.run("merge", "r.json", status=2)


def test_a_merge_with_a_shard_missing_replaces_its_reports_but_no_shard(lockstep):
    lockstep.write("k.c", SOUND)
    for shard in 1, 2:
        lockstep.run("check", "k.c", "--shard", f"{shard}/2", "--json", f"s{shard}.json", status=0)
    lockstep.run("merge", "s1.json", "s2.json", "--json", "all.json", status=0)
    lockstep.run("merge", "s1.json", "--json", "all.json", status=2)
    assert "shard 2/2 is missing" in (lockstep.folder / "all.json").read_text()
    assert "left as it was" in lockstep.text("merge", "--json", "s1.json", "s2.json", status=2)
    lockstep.run("merge", "s1.json", "s2.json", status=0)


def test_a_failed_command_keeps_data_that_was_taken_for_a_report(lockstep):
    data = lockstep.write("a.json", "[1]")
    lockstep.run("diff", "--json", "a.json", lockstep.write("b.json", "[1]"), status=2)
    assert data.read_text() == "[1]"


def test_a_linked_subfolder_is_a_visible_skip_and_is_checked_when_named(lockstep):
    lockstep.write("kernels/a.c", SOUND)
    lockstep.write("elsewhere/b.c", FAULTY)
    (lockstep.folder / "kernels/link").symlink_to("../elsewhere")
    checks = lockstep.report("check", "kernels", status=0)["checks"]
    assert [(c["name"], c["verdict"]) for c in checks] == [("a.c:f", "pass"), ("link", "skipped")]
    assert "kernels/link is a link to a folder" in checks[1]["summary"]
    assert listed(lockstep, "kernels") == ["a.c:f", "link"]
    lockstep.run("check", "kernels/link", status=1)
