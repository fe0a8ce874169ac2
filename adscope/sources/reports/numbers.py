"""Numbers and money as a report writes them. The decimal mark is decided once for each file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from babel import Locale
from babel.numbers import is_currency, parse_decimal

from adscope.core.errors import AdScopeError
from adscope.sources.reports.files import Number
from adscope.sources.reports.options import NeedsDecimalMarkError, quoted

_LARGEST = 1e15
_SPACERS = re.compile(r"[\s'’\u200e\u200f]")
_UNIT = r"[^\d.,<>()+−-]*"
_AMOUNT = re.compile(rf"\+?({_UNIT}|(?:Rs|kr|Fr)\.)([\d.,]+(?:[eE][+-]?\d+)?)({_UNIT}\.?)")
# As in ` $ -   `.
_ACCOUNTING_ZERO = re.compile(r"(?<=[\s$€£¥])-(?=\s|$)|^-(?=\s+[$€£¥]\s*$)")
# Groups are of three digits, or of two as in India.
_SHAPE = r"(?:[1-9]\d{{0,2}}(?:[{0}]\d{{2,3}})*[{0}]\d{{3}}|\d*)(?:[{1}]\d*)?(?:[eE][+-]?\d+)?"
_SHAPES = {".": re.compile(_SHAPE.format(",", ".")), ",": re.compile(_SHAPE.format(".", ","))}
# Several currencies share these signs, so they tell nothing.
_SHARED_SIGNS = ("", "$", "¥", "￥", "kr", "kr.", "Rs", "Rs.", "Fr.", "R")
_LOCAL_SIGNS = {"US$": "USD", "AU$": "AUD", "C$": "CAD", "円": "JPY", "TL": "TRY", "₺": "TRY"}


def decimal_mark(
    counts: Sequence[str], amounts: Sequence[str], others: Iterable[str], usual: str | None
) -> str:
    """From the strongest evidence that the file has: `1.234` alone fits either mark."""
    only: dict[str, str] = {}
    either: list[str] = []
    for cell in (*counts, *amounts):
        marks = _marks(cell)
        if len(marks) == 1:
            only.setdefault(marks[0], cell)
        elif marks:
            either.append(cell)
    if len(only) == 2:
        raise AdScopeError(
            f"It writes numbers in two ways, {quoted(only['.'])} and {quoted(only[','])}. "
            "Import the download itself, without saving it from a spreadsheet first."
        )
    if only or not either:
        return next(iter(only), ".")
    if either[0] in counts:  # Clicks are whole, so their mark sets off thousands.
        return "," if "." in either[0] else "."
    elsewhere = {marks[0] for cell in others if len(marks := _marks(cell)) == 1}
    if len(elsewhere) == 1:
        return elsewhere.pop()
    if usual:
        return usual
    raise NeedsDecimalMarkError(
        f"I cannot tell whether the mark in {quoted(either[0])} sets off thousands or decimals."
    )


def amount(cell: str, mark: str) -> float | None:
    """None for a bound such as `< 10`. A ValueError says what was expected."""
    if cell.isdecimal() and len(cell) < 15:
        return float(cell)
    if cell.strip().lower().startswith(("<", ">", "nan", "null", "none")):
        return None
    mark = "." if isinstance(cell, Number) else mark
    digits, unit = _split(_ACCOUNTING_ZERO.sub("0", cell))
    if not digits.strip(".,") or not _SHAPES[mark].fullmatch(digits):
        raise ValueError(f"a number of zero or more, such as 1234{mark}50")
    currency(unit)
    value = float(parse_decimal(digits, _locale(mark)))
    if value > _LARGEST:
        raise ValueError("a smaller number")
    return value


def count(cell: str, mark: str) -> int | None:
    value = amount(cell, mark)
    if value is not None and not value.is_integer():
        raise ValueError("a whole number")
    return None if value is None else int(value)


def unit(cell: str) -> str:
    """The currency sign or code around an amount."""
    return _split(cell)[1]


def currency(sign: str) -> str | None:
    """The ISO code, or None if the sign does not settle it."""
    if sign in _SHARED_SIGNS:
        return None
    code = _LOCAL_SIGNS.get(sign) or _signs().get(sign) or sign.upper()
    if not is_currency(code):
        raise ValueError("a number or a currency such as USD")
    return code


def _split(cell: str) -> tuple[str, str]:
    found = _AMOUNT.fullmatch(_SPACERS.sub("", unicodedata.normalize("NFKC", cell)))
    return (found[2], found[1] or found[3]) if found else ("", "")


def _marks(cell: str) -> list[str]:
    """The decimal marks under which a cell is a number. Empty if it has no mark to go by."""
    if isinstance(cell, Number) or not ("." in cell or "," in cell):
        return []
    digits, _ = _split(cell)
    return [mark for mark, shape in _SHAPES.items() if digits and shape.fullmatch(digits)]


@cache
def _locale(mark: str) -> Locale:
    return Locale("en" if mark == "." else "de")


@cache
def _signs() -> dict[str, str]:
    return {sign: code for code, sign in _locale(".").currency_symbols.items()} | {"zł": "PLN"}
