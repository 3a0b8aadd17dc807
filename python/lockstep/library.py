"""The C library, as include/lockstep/python.h offers it."""

import ctypes
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from lockstep.verdict import Inconclusive, Report

SONAME = "liblockstep.so.0"
E_ARGUMENT, E_MEMORY = -1, -2
REPORT_JSON = 2

Answer = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_size_t, POINTER(c_char_p))
Fork = ctypes.CFUNCTYPE(c_int, c_void_p, c_int, c_int)


class Server(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("user", c_void_p),
        ("answer", Answer),
        ("fork", Fork),
    )


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", ctypes.c_char * 4096))


@cache
def library() -> ctypes.CDLL:
    """A wheel holds the library. Otherwise this package lies among the library's helpers."""
    package = Path(__file__).resolve().parent
    bundled = package / "native" / SONAME
    loaded = ctypes.CDLL(str(bundled if bundled.exists() else package.parent.parent / SONAME))
    loaded.ls_report_at.restype = loaded.ls_result_text.restype = c_void_p
    return loaded


def call(function: Any, *arguments: Any) -> None:
    __tracebackhide__ = True
    error = Error()
    if status := function(*arguments, byref(error)):
        kinds = {E_ARGUMENT: TypeError, E_MEMORY: MemoryError}
        raise kinds.get(status, Inconclusive)(error.message.decode(errors="replace"))


def words_of(keywords: dict[str, Any]) -> Iterator[str]:
    """The command line that keywords stand for. The library knows which options exist."""
    for keyword, given in keywords.items():
        name = "global" if keyword == "globals" else keyword.rstrip("_").replace("_", "-")
        for value in given if isinstance(given, (list, tuple)) else [given]:
            option = f"-{name}" if len(name) == 1 else f"--{name}"
            if value is True:
                yield option
            elif value is not None and value is not False:
                yield f"{option}={value}"


@contextmanager
def job_of(keywords: dict[str, Any]) -> Iterator[c_void_p]:
    __tracebackhide__ = True
    job = c_void_p()
    words = [os.fsencode(word) for word in words_of(keywords)]
    call(library().ls_job_new, byref(job))
    try:
        listed = (c_char_p * (len(words) + 1))(*words)
        call(library().ls_job_parse_words, job, b"check", listed)
        yield job
    finally:
        library().ls_job_free(job)


def take_text(text: c_void_p) -> str:
    if not text:
        raise MemoryError
    try:
        return ctypes.string_at(text).decode(errors="replace")
    finally:
        library().ls_text_free(text)


def run(function: Any, keywords: dict[str, Any], *arguments: Any) -> tuple[str, Report]:
    """The text and the JSON of the one check that a job makes."""
    __tracebackhide__ = True
    report, rendered = c_void_p(), c_void_p()
    with job_of(keywords) as job:
        call(function, byref(report), job, *arguments)
    try:
        result = c_void_p(library().ls_report_at(report, c_size_t(0)))
        text = take_text(c_void_p(library().ls_result_text(result, ctypes.c_bool(False))))
        call(library().ls_report_render, byref(rendered), report, REPORT_JSON)
        return text.rstrip(), json.loads(take_text(rendered))["checks"][0]
    finally:
        library().ls_report_free(report)


def compare(keywords: dict[str, Any], values: bytes) -> tuple[str, Report]:
    __tracebackhide__ = True
    return run(library().ls_python_compare, keywords, values, c_size_t(len(values)))


def check(
    keywords: dict[str, Any], servers: list[Server | None], calls: bytes | None
) -> tuple[str, Report]:
    __tracebackhide__ = True
    sides = [server and byref(server) for server in servers]
    return run(library().ls_python_check, keywords, *sides, calls, c_size_t(len(calls or b"")))
