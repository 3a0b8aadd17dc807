"""Comparing two large tensors in memory."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from library import ALL_CORES, ATOL, RTOL, Array, Library, nearby, normal
from measure import Line, Setting, expect, passes, race, slowdown, speedup

COUNT = 2**25


def comparison(
    setting: Setting,
    sides: tuple[Array, Array],
    threads: int,
    wrong: int = 0,
    dtype: str = "f32",
    tolerance: bytes | None = None,
) -> Callable[[], None]:
    """One run of ls_compare, which must find exactly the wrong elements."""
    library = Library(setting.build)
    views = [library.view(side, dtype) for side in sides]

    def run() -> None:
        counts = library.compare(views, threads, tolerance)
        expect(counts == (sides[0].size, wrong), f"lockstep finds {wrong} wrong {dtype} elements")

    return run


def close_pair(reference: Array) -> tuple[Array, Array]:
    return reference, nearby(reference)


def spoil(sides: tuple[Array, Array], share: float) -> tuple[tuple[Array, Array], int]:
    """The pair with this share of the candidate replaced, at random, and how many that is."""
    reference, candidate = sides
    wrong = np.random.default_rng(2).random(reference.size, dtype=np.float32) < share
    return (reference, np.where(wrong, reference[::-1] + 16, candidate)), int(wrong.sum())


def one_thread(setting: Setting) -> Iterator[Line]:
    reference = normal(COUNT)
    twin = reference.copy()
    memcmp = ctypes.CDLL(None).memcmp
    memcmp.argtypes = ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t

    def peer() -> None:
        expect(memcmp(reference.ctypes.data, twin.ctypes.data, twin.nbytes) == 0, "memcmp gives 0")

    ours, theirs = race(comparison(setting, close_pair(reference), threads=1), peer)
    yield speedup("2^25 close f32, one thread", ours, "`memcmp`", theirs, 0.8)


def peers_on(sides: tuple[Array, Array]) -> list[Callable[[], bool]]:
    """NumPy, PyTorch and JAX, each with the arrays already in its own form."""
    import jax
    import torch

    reference, candidate = sides
    tolerance = {"rtol": RTOL, "atol": ATOL, "equal_nan": True}
    by_numpy = partial(np.testing.assert_allclose, candidate, reference, **tolerance)
    tensors = torch.from_numpy(candidate), torch.from_numpy(reference)
    by_torch = partial(torch.testing.assert_close, *tensors, **tolerance)
    by_jax = jax.jit(partial(jax.numpy.allclose, **tolerance))
    arrays = jax.block_until_ready(jax.device_put((candidate, reference)))
    return [partial(passes, by_numpy), partial(passes, by_torch), lambda: bool(by_jax(*arrays))]


def all_cores(setting: Setting) -> Iterator[Line]:
    sides = close_pair(normal(COUNT))
    spoilt, _ = spoil(close_pair(normal(1000)), 0.01)
    expect(not any(peer() for peer in peers_on(spoilt)), "each peer fails wrong elements")
    peers = peers_on(sides)
    expect(all(peer() for peer in peers), "each peer passes close elements")
    ours, numpy, torch, jax = race(comparison(setting, sides, ALL_CORES), *peers)
    work = "2^25 close f32, all cores"
    yield speedup(work, ours, "NumPy `assert_allclose`", numpy, 25)
    yield speedup(work, ours, "PyTorch `assert_close`", torch, 25)
    yield speedup(work, ours, "jitted `jnp.allclose`", jax, 2)


def failing(setting: Setting) -> Iterator[Line]:
    sides = close_pair(normal(COUNT))
    for share in 0.01, 1:
        spoilt, wrong = spoil(sides, share)
        for threads, cores in (1, "one thread"), (ALL_CORES, "all cores"):
            ours, passing = race(
                comparison(setting, spoilt, threads, wrong), comparison(setting, sides, threads)
            )
            yield slowdown(f"{share:.0%} wrong, {cores}", ours, "passing", passing, ("≤", 2))


def pair_of(dtype: str, size: int) -> tuple[Array, Array]:
    """Two arrays of `size` bytes that agree. Integers agree only if they are equal."""
    if dtype == "bf16":
        return close_pair(normal(size // 2).view(np.uint16)[1::2].copy())
    element = np.dtype(f"{dtype[0]}{int(dtype[1:]) // 8}")
    if element.kind == "f":
        return close_pair(normal(size // element.itemsize).astype(element))
    integers = normal(size // 4).view(element)
    return integers, integers.copy()


def dtypes(setting: Setting) -> Iterator[Line]:
    size = COUNT * 4

    def contender(dtype: str) -> Callable[[], None]:
        return comparison(setting, pair_of(dtype, size), 1, dtype=dtype, tolerance=b"dtype")

    f32 = contender("f32")
    for dtype in "f64", "f16", "bf16", "i8", "i32", "i64":
        ours, theirs = race(contender(dtype), f32)
        yield speedup(f"{size >> 20} MiB of {dtype}, one thread", ours, "f32", theirs, 0.5)
