"""Keeping the bot within a small server's memory, whatever people ask for at once."""

import ctypes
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


def share_between_threads() -> None:
    """Call it before any thread starts. Else glibc keeps what a thread frees for that thread."""
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
