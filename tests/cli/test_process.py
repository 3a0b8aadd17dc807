"""The command as a process: its terminal, its signals, and what it leaves behind."""

import contextlib
import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

SOUND = "// lockstep: --fn f --cases 20\nint f(int x) { return x; }\n"
HANGS = """// lockstep: --ref f --cand g --timeout 600
#include <fcntl.h>
#include <unistd.h>
int f(int x) { return x; }
int g(int x) { close(creat(STARTED, 0600)); for (;;) pause(); }
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def processes_of(lockstep):
    """Those that inherited the test's own TMPDIR."""
    mark = f"TMPDIR={lockstep.folder}/tmp\0".encode()
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark in (process / "environ").read_bytes():
                found.append(process.name)
    return found


def start(lockstep, *words, variables=None, **options):
    (lockstep.folder / "tmp").mkdir(exist_ok=True)
    environment = {
        **os.environ,
        "TMPDIR": f"{lockstep.folder}/tmp",
        "TERM": "xterm",
        "NO_COLOR": "",
    }
    return subprocess.Popen(
        ["env", "--default-signal=INT", lockstep.command, "check", *words],
        cwd=lockstep.folder,
        env={**environment, **(variables or {})},
        **options,
    )


def start_hanging(lockstep, *words, **options):
    started = lockstep.folder / "started"
    lockstep.write("k.c", HANGS)
    process = start(lockstep, "k.c", f'-DSTARTED="{started}"', *words, **options)
    wait_until(started.exists)
    return process


@pytest.fixture
def terminal():
    ours, theirs = pty.openpty()
    yield ours, theirs
    os.close(ours)
    os.close(theirs)


def read_until(descriptor, wanted):
    seen = b""
    while wanted not in seen:
        seen += os.read(descriptor, 4096)
    return seen


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_refused(lockstep, terminal, no_color, coloured):
    lockstep.write("k.c", SOUND)
    process = start(lockstep, "k.c", variables={"NO_COLOR": no_color}, stdout=terminal[1])
    assert process.wait() == 0
    assert (b"\033[" in read_until(terminal[0], b"\n")) == coloured


def test_a_pipe_gets_colour_only_on_request(lockstep):
    lockstep.write("k.c", SOUND)
    assert "\033" not in lockstep.text("check", "k.c", status=0)
    assert "\033[" in lockstep.text("check", "k.c", "--color", "always", status=0)


def test_a_long_run_shows_progress_and_erases_it_on_ctrl_c(lockstep, terminal):
    process = start_hanging(lockstep, stderr=terminal[1])
    read_until(terminal[0], b"k.c:g")
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    os.write(terminal[1], b"END")
    assert read_until(terminal[0], b"END").endswith(b"\r\033[KEND")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(lockstep, number):
    process = start_hanging(lockstep)
    assert len(processes_of(lockstep)) > 1
    process.send_signal(number)
    assert process.wait() == -number
    wait_until(lambda: not processes_of(lockstep))


def test_lost_output_exits_2_but_reports_are_still_written(lockstep):
    lockstep.write("k.c", SOUND)
    reader, closed_pipe = os.pipe()
    os.close(reader)
    for name, stdout in [("a.json", os.open("/dev/full", os.O_WRONLY)), ("b.json", closed_pipe)]:
        process = start(lockstep, "k.c", "--json", name, stdout=stdout, stderr=subprocess.PIPE)
        os.close(stdout)
        complains = b"cannot write to standard output" in process.communicate()[1]
        assert complains == (stdout != closed_pipe)
        assert process.returncode == 2
        assert (lockstep.folder / name).exists()
    assert "/dev/full" in lockstep.text("check", "k.c", "--junit", "/dev/full", status=2)


def test_a_suite_survives_kill_9_and_leaks_nothing(lockstep):
    for number in range(8):
        lockstep.write(
            f"kernels/{number}.c",
            "// lockstep: --ref f --cand g --cases 20\n" * 8
            + f"int f(int x) {{ return x; }}\nint g(int x) {{ return x ^ {number % 2}; }}\n",
        )
    with start(lockstep, "kernels", "-j2", stdout=subprocess.PIPE) as process:
        read_until(process.stdout.fileno(), b"FAIL")
        process.kill()
    wait_until(lambda: not processes_of(lockstep))

    # With fewer descriptors than checks, leaking one for each would show.
    def limit_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (60, 60))

    words = ["kernels", "-j2", "--json", "report.json"]
    assert start(lockstep, *words, preexec_fn=limit_descriptors).wait() == 1
    checks = lockstep.report("merge", "report.json", status=1)["checks"]
    assert [check["verdict"] for check in checks] == (["pass"] * 8 + ["mismatch"] * 8) * 4
    assert processes_of(lockstep) == []
    assert list((lockstep.folder / "tmp").iterdir()) == []


def test_a_killed_run_leaves_no_earlier_report_standing(lockstep):
    lockstep.write("sound.c", SOUND)
    reports = ["--json", "r.json", "--junit", "r.xml"]
    lockstep.run("check", "sound.c", *reports, status=0)
    process = start_hanging(lockstep, *reports)
    process.kill()
    process.wait()
    assert "has not finished" in lockstep.text("merge", "r.json", status=2)
    assert "has not finished" in lockstep.text("merge", "r.json", "r.json", status=2)
    assert 'errors="1"' in (lockstep.folder / "r.xml").read_text()


def test_a_killed_run_leaves_no_scratch_folder(lockstep):
    started = lockstep.folder / "started"
    side = f"exec:sh -c 'mkdir d; touch d/f; chmod 555 d; touch {started}; setsid sleep 600'"
    process = start(lockstep, "--ref", side, "--cand", side, "--timeout", "600")
    wait_until(started.exists)
    process.kill()
    process.wait()
    wait_until(lambda: not processes_of(lockstep))
    assert list((lockstep.folder / "tmp").iterdir()) == []


def descriptors(count):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (count, count))


def test_jobs_back_off_under_a_low_limit_and_too_low_a_one_is_named(lockstep):
    lockstep.write("k.c", "// lockstep: --fn f --cases 20\n" * 11 + SOUND)
    lockstep.run("check", "k.c", "-j12", status=0, preexec_fn=descriptors(32))
    for count in 6, 12:
        assert "ulimit -n" in lockstep.text("check", "k.c", status=2, preexec_fn=descriptors(count))


def test_a_full_temporary_folder_is_no_pass(lockstep):
    (lockstep.folder / "tmp").mkdir()
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=64k x tmp && exec "$@"', "sh"]
    if subprocess.run([*mount, "true"], cwd=lockstep.folder, check=False).returncode:
        pytest.skip("needs the right to mount")

    def status(bytes_written):
        side = f"exec:sh -c 'head -c {bytes_written} /dev/zero >data; echo done'"
        check = ["env", "TMPDIR=tmp", lockstep.command, "check", "--ref", side, "--cand", side]
        return subprocess.run(mount + check, cwd=lockstep.folder, check=False).returncode

    assert (status(100), status(100_000)) == (0, 2)
