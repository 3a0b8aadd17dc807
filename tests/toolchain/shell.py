"""A shell for setting up compilers and libraries in a test's folder."""

import subprocess

# library FILE SOURCE [FLAG]...; script FILE COMMAND
FUNCTIONS = """
library() {
    mkdir -p "$(dirname "$1")"; file=$1 source=$2; shift 2
    echo "$source" | cc -w -fno-builtin -shared -fPIC -xc - -xnone -o "$file" "$@"
}
script() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\\n%s\\n' "$2" >"$1"; chmod +x "$1"; }
"""


def sh(lockstep, commands):
    subprocess.run(["sh", "-ec", FUNCTIONS + commands], cwd=lockstep.folder, check=True)
