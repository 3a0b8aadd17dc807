"""The peer of `lockstep diff`: numpy_diff.py REFERENCE.npy CANDIDATE.npy [CHUNK_LENGTH]"""

import sys

import numpy as np

reference, candidate = (np.load(name, mmap_mode="r") for name in sys.argv[1:3])
step = int(sys.argv[3]) if len(sys.argv) > 3 else len(reference)
agree = reference.shape == candidate.shape and all(
    np.allclose(candidate[i : i + step], reference[i : i + step], 1e-6, 1e-8, equal_nan=True)
    for i in range(0, len(reference), step)
)
sys.exit(0 if agree else 1)
