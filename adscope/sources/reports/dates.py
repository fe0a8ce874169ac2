"""A report's date range and its rows' days. Day-or-month-first is decided once for each file."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from adscope.core.reports import DAWN
from adscope.sources.reports.options import NeedsDateOrderError, quoted
from adscope.sources.reports.spellings import languages, meaning

Span = tuple[dt.date, dt.date]

_LAST_YEAR = 2100
_YEAR_FIRST = re.compile(r"(?<![\d./])(20\d\d) ?[-/.年]? ?(\d\d?) ?[-/.月]? ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d./])(\d\d?)([-/.]) ?(\d\d?)\2 ?(20\d\d|\d\d)(?![\d/])")
_BETWEEN = re.compile(r" (?:-|to|bis|au|al|a|t/m|tot) |[–—~〜～]|(?<=\d{4})-(?=\S)", re.IGNORECASE)
# As in `Dates: ...` and `Last 30 days (...)`.
_LABEL = re.compile(r"^[^\d:]*:|^[^(]*\((?=.*20\d\d)|\)$")
_RANGE_LABEL = re.compile(r"(report time|date range|dates|period) *:", re.IGNORECASE)
_FROM = re.compile(r"^(from|vo[mn]|du|del?|dal|van) ", re.IGNORECASE)
_TIME = re.compile(r"\d\d?:\d\d.*")
_WORD = re.compile(r"[^\W\d_]{3}")
_EXCEL_DAY_ZERO = dt.date(1899, 12, 30)


def span(text: str, day_first: bool) -> Span | None:
    """The one date or the range in a cell or a line."""
    text = _FROM.sub("", " ".join(text.split()))
    try:
        days = _numeric(text, day_first) or _worded(text)
    except ValueError:
        return None
    if 1 <= len(days) <= 2 and DAWN <= days[0] <= days[-1] and days[-1].year < _LAST_YEAR:
        return days[0], days[-1]
    return None


def range_line(preamble: Sequence[str]) -> str:
    """The line above the header that gives the dates, without its label."""
    one_day = ""
    for whole in preamble:
        line = _LABEL.sub("", whole).strip()
        if meaning(line, "all_time"):
            return line
        if _could_be_dates(line) and (days := span(line, True) or span(line, False)):
            if days[0] != days[1]:
                return line
            # A date with words beside it is more likely the day on which the file was made.
            bare = line == whole and not (_YEAR_LAST.search(line) and _WORD.search(line))
            if bare or _RANGE_LABEL.match(whole):
                one_day = one_day or line
    return one_day


def day_comes_first(heading: str, cells: Iterable[str], foreign: bool) -> bool:
    """Whether 01/03/2026 is in March: the order under which all the file's dates make sense."""
    texts = [text for text in (heading, *cells) if _YEAR_LAST.search(text)]
    rows = [text for text in texts if text is not heading]
    orders = [first for first in (True, False) if all(span(text, first) for text in texts)]
    if len(orders) == 2 and rows:
        orders = [first for first in orders if _within(heading, rows, first)] or orders
    if len(orders) == 1:
        return orders[0]
    differing = [text for text in texts if span(text, True) != span(text, False)]
    # Only English puts the month first, and never with dots.
    if not orders or not differing or foreign or re.search(r"\d\. ?\d\d?\.", differing[0]):
        return True
    raise NeedsDateOrderError(
        f"I cannot tell whether the day or the month comes first in {quoted(differing[0])}."
    )


def _within(heading: str, rows: Sequence[str], day_first: bool) -> bool:
    whole = span(heading, day_first)
    days = filter(None, (span(text, day_first) for text in rows))
    return bool(whole and all(whole[0] <= start and end <= whole[1] for start, end in days))


def _could_be_dates(line: str) -> bool:
    return len(line) < 120 and bool(re.search(r"20\d\d", line) or _YEAR_LAST.search(line))


def _numeric(text: str, day_first: bool) -> list[dt.date]:
    if re.fullmatch(r"[3-6]\d{4}", text):  # A spreadsheet's date that lost its format.
        return [_EXCEL_DAY_ZERO + dt.timedelta(int(text))]
    days = []
    # Not inside an ISO date, where 26-03-01 would match.
    for one, _, two, year in _YEAR_LAST.findall(re.sub(r"20\d\d-\d\d?-\d\d?(?![/.\d])", "", text)):
        day, month = (one, two) if day_first else (two, one)
        days.append(dt.date(2000 + int(year) % 100, int(month), int(day)))
    rest = (_YEAR_LAST if days else _YEAR_FIRST).sub("", text)
    if not days and not _WORD.search(re.sub(r"\b(bis|tot|UTC|GMT)\b", "", text)):
        days = [dt.date(*map(int, parts)) for parts in _YEAR_FIRST.findall(text)]
    if len(days) == 1 and re.search(r"\d", _TIME.sub("", rest)):
        raise ValueError(text)  # Half of a range, as in 1.3. - 31.3.2026.
    return days


def _worded(text: str) -> list[dt.date]:
    *before, last = _BETWEEN.split(text, maxsplit=1)
    if not before:
        return [_worded_day(last)]
    start = before[0].strip()
    if re.fullmatch(r"\d\d?,? \d{4}", last.strip()):  # March 1 - 31, 2026
        last = f"{start.rstrip('0123456789')} {last}"
    end = _worded_day(last)
    if last.strip()[:1].isdigit() and start.rstrip(".").isdigit():  # 1 - 31 March 2026
        return [end.replace(day=int(start.rstrip("."))), end]
    with suppress(ValueError):
        return [_worded_day(start), end]
    first = _worded_day(f"{start} {end.year}")  # March 1 - March 31, 2026
    return [first if first <= end else first.replace(year=end.year - 1), end]


@lru_cache(maxsize=4096)
def _worded_day(text: str) -> dt.date:
    with suppress(ValueError):  # Google's English needs no library, which takes 10 MB for good.
        return dt.datetime.strptime(text.strip(), "%B %d, %Y").replace(tzinfo=dt.UTC).date()
    import dateparser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    # Turkish capitals lose the dot that tells its two i's apart.
    for spelling in dict.fromkeys((text, text.replace("I", "ı"))):
        if found := dateparser.parse(spelling.strip(), languages=languages(), settings=settings):
            return dt.date(found.year, found.month, found.day)
    raise ValueError(text)
