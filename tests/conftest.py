"""Fixtures for tests that run the command as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("LOCKSTEP_BUILD", ROOT / "build")).resolve()
SANITIZED = os.environ.get("LOCKSTEP_SANITIZED") == "1"
sys.path.insert(0, str(BUILD / "python"))
# A check without any of these is given --cases, which spares it the deep search.
EFFORTS = {"--cases", "--time", "--replay", "--exhaustive"}


def pytest_configure(config):
    meaning = "skipped under ASan, because it is slow and reaches no further code, or cannot link"
    config.addinivalue_line("markers", f"no_sanitize: {meaning}")
    config.addinivalue_line("markers", "default_effort: its checks are not given --cases 1000")


def pytest_runtest_setup(item):
    if SANITIZED and item.get_closest_marker("no_sanitize"):
        pytest.skip("runs only without the sanitizers")


class Lockstep:
    """The command, run in a test's own folder."""

    root = ROOT
    build = BUILD
    sanitized = SANITIZED
    command = BUILD / "lockstep"

    def __init__(self, folder, default_effort=False):
        self.folder = folder
        self.default_effort = default_effort

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def run(self, *args, status, **options):
        """Runs the command, which must exit with this status."""
        words = [str(arg) for arg in args]
        sets_effort = self.default_effort or EFFORTS & {word.split("=")[0] for word in words}
        if words[:1] in (["check"], ["bisect"]) and not sets_effort:
            words[1:1] = ["--cases", "1000"]
        options = {"cwd": self.folder, "timeout": 600, **options}
        done = subprocess.run(
            [self.command, *words],
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def text(self, *args, status, **options):
        done = self.run(*args, status=status, **options)
        return done.stdout + done.stderr

    def report(self, command, *args, status, **options):
        return json.loads(self.run(command, "--json", "-", *args, status=status, **options).stdout)

    def check(self, *args, status, **options):
        """The JSON of the one check that `lockstep check` runs."""
        (only,) = self.report("check", *args, status=status, **options)["checks"]
        return only


@pytest.fixture
def lockstep(tmp_path, request):
    return Lockstep(tmp_path, bool(request.node.get_closest_marker("default_effort")))
