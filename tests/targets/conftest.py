import platform
import shutil

import pytest


@pytest.fixture
def needs_machine():
    def needs(machine):
        programs = f"{machine}-linux-gnu-gcc", f"qemu-{machine}"
        if platform.machine() != "x86_64" or not all(map(shutil.which, programs)):
            pytest.skip(f"needs x86-64, gcc-{machine}-linux-gnu and qemu-user")

    return needs
