"""When a scope's scheduled work is due."""

import datetime as dt
from zoneinfo import ZoneInfo

from adscope.core.settings import DAYS, Settings


def due_day(settings: Settings, now: dt.datetime) -> dt.date | None:
    """The scope's local date, if it is a working day and the hour has come.

    Work is keyed by this date, so a repeated or skipped hour at a clock change cannot double or
    drop it, and a late start catches up.
    """
    local = now.astimezone(ZoneInfo(settings.timezone))
    if DAYS[local.weekday()] in settings.days and local.time() >= settings.time:
        return local.date()
    return None
