"""Keeping the bot within a small server's memory, whatever people ask for at once."""

import ctypes
import os
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_M_ARENA_MAX = -8
_turn = threading.RLock()


@contextmanager
def turn() -> Iterator[None]:
    """For work whose memory grows with a scope: one piece at a time, so that it does not add up.

    Little time is lost, as threads share one interpreter anyway. Take it before any transaction
    or model, and never around a wait that has no time limit.
    """
    with _turn:
        try:
            yield
        finally:
            release()


def release() -> None:
    """Hand freed memory back to the system, which glibc seldom does by itself."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


def be_frugal() -> None:
    """For a process that lives long. Call it before NumPy is imported or a thread starts."""
    # Huge pages would fill in the gaps that `release` hands back.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    if glibc := _glibc():
        # Or what a thread frees would be kept for that thread.
        glibc.mallopt(_M_ARENA_MAX, 1)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
