"""A scope's settings, and their spelling as text in Slack, on the command line and in storage."""

import datetime as dt
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from adscope.core.errors import AdScopeError
from adscope.core.text import normalise

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MODELS = ("hybrid", "thesis")
SELECTIONS = ("balanced", "extremes", "informative")
DIGESTS = ("weekly", "daily", "off")
MAX_TEXT = 3000


@dataclass(frozen=True)
class Settings:
    channel: str = ""
    managers: tuple[str, ...] = ()
    time: dt.time = dt.time(9)
    days: tuple[str, ...] = DAYS[:5]
    timezone: str = "UTC"
    digest: str = "weekly"
    quorum: int = 1
    about: str = ""
    protected: tuple[str, ...] = ()
    campaigns: tuple[str, ...] = ()
    outsiders: bool = False
    model: str = "hybrid"
    selection: str = "balanced"
    encoder: str = "Xenova/all-MiniLM-L6-v2"

    def changed(self, changes: Mapping[str, str]) -> "Settings":
        return replace(self, **{key: parse(key, text) for key, text in changes.items()})

    def as_text(self) -> dict[str, str]:
        return {key: _spell(getattr(self, key)) for key in _PARSERS}


def parse(key: str, text: str) -> Any:
    if key not in _PARSERS:
        raise AdScopeError(f"There is no setting “{key}”. Settings: {', '.join(_PARSERS)}.")
    try:
        if len(text) > MAX_TEXT:
            raise ValueError(f"at most {MAX_TEXT:,} characters")
        return _PARSERS[key](text.strip())
    except ValueError as expected:
        raise AdScopeError(f"“{text[:60]}” will not do for {key}: give {expected}.") from None


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dt.time):
        return f"{value:%H:%M}"
    if isinstance(value, tuple):
        return ",".join(f'"{item}"' if "," in item else item for item in value)
    return str(value)


def _items(text: str) -> tuple[str, ...]:
    """Split at commas and line ends; double quotes keep a comma inside an item."""
    found = re.findall(r'\s*"([^\n]*?,[^\n]*?)"\s*(?:[,\n]|$)|([^,\n]+)', text)
    items = ((quoted or bare).strip() for quoted, bare in found)
    return tuple(dict.fromkeys(item for item in items if item))


def _slack_id(text: str) -> str:
    if text and not re.fullmatch(r"[A-Z]\w{0,30}", text):
        raise ValueError("a Slack id such as C0123ABCD or U0123ABCD, not a name")
    return text


def _time(text: str) -> dt.time:
    found = re.fullmatch(r"([01]?\d|2[0-3])[:.]([0-5]\d)", text)
    if not found:
        raise ValueError("a 24-hour time such as 09:00")
    return dt.time(int(found[1]), int(found[2]))


def _days(text: str) -> tuple[str, ...]:
    if text.lower() in ("all", "daily"):
        return DAYS
    chosen: set[int] = set()
    for span in _items(text.lower()) or ("",):
        first, _, last = span.partition("-")
        start, end = _day(first), _day(last or first)
        chosen.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return tuple(DAYS[day] for day in sorted(chosen))


def _day(text: str) -> int:
    for number, name in enumerate(DAYS):
        if len(text.strip()) >= 2 and name.startswith(text.strip()):
            return number
    raise ValueError("days such as mon-fri or mon,wed,fri")


@cache
def timezones() -> dict[str, str]:
    """Every time zone's name, by its lower case."""
    return {name.lower(): name for name in sorted(available_timezones())}


def _timezone(text: str) -> str:
    wanted = text.lower().replace(" ", "_")
    if wanted in timezones():
        return timezones()[wanted]
    near = [name for name in timezones() if name.endswith(f"/{wanted}")]
    near = near or get_close_matches(wanted, timezones(), n=1) or ["europe/berlin"]
    raise ValueError(f"a time zone name such as {timezones()[near[0]]}")


def _quorum(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d?", text):
        raise ValueError("a whole number from 1 to 99")
    return int(text)


def _protected(text: str) -> tuple[str, ...]:
    terms = tuple(dict.fromkeys(normalise(term) for term in _items(text)))
    if not all(re.search(r"\w", term) for term in terms):
        raise ValueError("words, separated by commas")
    return terms


def _one_of(*choices: str) -> Callable[[str], str]:
    def choose(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return text.lower()

    return choose


_PARSERS: dict[str, Callable[[str], object]] = {
    "channel": _slack_id,
    "managers": lambda text: tuple(_slack_id(user) for user in _items(text)),
    "time": _time,
    "days": _days,
    "timezone": _timezone,
    "digest": _one_of(*DIGESTS),
    "quorum": _quorum,
    "about": str,
    "protected": _protected,
    "campaigns": _items,
    "outsiders": lambda text: _one_of("yes", "no")(text) == "yes",
    "model": _one_of(*MODELS),
    "selection": _one_of(*SELECTIONS),
    "encoder": lambda text: text or Settings.encoder,
}
