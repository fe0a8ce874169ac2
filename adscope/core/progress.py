"""Telling someone how long work is going, without flooding them."""

from collections.abc import Callable
from time import monotonic

Progress = Callable[[str], None]


def quietly(_: str) -> None:
    pass


def now_and_then(show: Progress, seconds: float) -> Progress:
    """Pass a sentence on at most this often. Work that takes less says nothing."""
    last = monotonic()

    def sometimes(sentence: str) -> None:
        nonlocal last
        if monotonic() - last >= seconds:
            show(f"{sentence}…")
            last = monotonic()

    return sometimes
