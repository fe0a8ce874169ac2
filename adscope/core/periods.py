"""Stretches of time: the one that a person asks about, and the steps of a trend."""

import re
from datetime import date, timedelta
from enum import StrEnum

from adscope.core.errors import AdScopeError
from adscope.core.text import normalise

_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 90, "year": 365}
_PERIOD = re.compile(r"(?:(?:the )?(?:last|past|this) )?([1-9][0-9]{0,2})? ?([a-z]*?)s?")


def parse_days(text: str) -> int | None:
    """The days that `week`, `30d` or `last 3 months` looks back; None for all time."""
    text = normalise(text)
    if text in ("", "all", "all time"):
        return None
    match = _PERIOD.fullmatch("day" if text == "today" else text)
    if match and any(match.groups()):
        for unit, days in _DAYS.items():
            if unit.startswith(match[2]):
                return int(match[1] or 1) * days
    raise AdScopeError(
        "I don't know that period. Try week, month, quarter, year, all, or a length such as 14d."
    )


class Step(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    @classmethod
    def across(cls, span: timedelta) -> "Step":
        """The step that draws this span with a readable number of points."""
        if span.days < 21:
            return cls.DAY
        return cls.WEEK if span.days < 210 else cls.MONTH

    def start(self, day: date) -> date:
        if self is Step.MONTH:
            return day.replace(day=1)
        return day - timedelta(day.weekday()) if self is Step.WEEK else day
