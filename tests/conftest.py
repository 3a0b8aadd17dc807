"""Fixtures for tests that run the command as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("LOCKSTEP_BUILD", ROOT / "build")).resolve()
SANITIZED = os.environ.get("LOCKSTEP_SANITIZED") == "1"


def pytest_configure(config):
    meaning = "skipped under ASan, because it is slow and reaches no further code, or cannot link"
    config.addinivalue_line("markers", f"no_sanitize: {meaning}")


def pytest_runtest_setup(item):
    if SANITIZED and item.get_closest_marker("no_sanitize"):
        pytest.skip("runs only without the sanitizers")


class Lockstep:
    """The command, run in a test's own folder."""

    root = ROOT
    build = BUILD
    sanitized = SANITIZED
    command = BUILD / "lockstep"

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def run(self, *args, status, **options):
        """Runs the command, which must exit with this status."""
        options = {"cwd": self.folder, "timeout": 600, **options}
        done = subprocess.run(
            [self.command, *map(str, args)],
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
def lockstep(tmp_path):
    return Lockstep(tmp_path)
