"""Serves one Python function to lockstep. The package that does so lies beside this file."""

import sys

try:
    import numpy  # noqa: F401
except ImportError as problem:
    sys.exit(f"{sys.executable} cannot import NumPy ({problem}): install it, or use --python")

from lockstep.worker.serve import serve_file

if __name__ == "__main__":
    serve_file()
