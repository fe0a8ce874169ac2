"""Many short texts, in under half the memory that a list of them takes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import overload

_PACK = 64


class PackedTexts(Sequence[str]):
    """For normalised texts, which hold no line break."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._packs: list[bytes] = []
        self._size = 0
        rest = iter(texts)
        while some := list(islice(rest, _PACK)):
            self._packs.append("\n".join(some).encode())
            self._size += len(some)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(_unpacked, self._packs))

    @overload
    def __getitem__(self, at: int) -> str: ...

    @overload
    def __getitem__(self, at: slice) -> list[str]: ...

    def __getitem__(self, at: int | slice) -> str | list[str]:
        rows = range(self._size)[at]
        if isinstance(rows, int):
            return _unpacked(self._packs[rows // _PACK])[rows % _PACK]
        packs = {pack: _unpacked(self._packs[pack]) for pack in {row // _PACK for row in rows}}
        return [packs[row // _PACK][row % _PACK] for row in rows]


def _unpacked(pack: bytes) -> list[str]:
    return pack.decode().split("\n")
