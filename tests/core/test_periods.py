from datetime import date, timedelta

import pytest

from adscope.core.errors import AdScopeError
from adscope.core.periods import Step, parse_days

PERIODS = {"": None, "All": None, "today": 1, "week": 7, "14": 14, "14d": 14, "2w": 14}
PERIODS |= {"30 days": 30, "Last  3 months": 90, "this year": 365}


@pytest.mark.parametrize(("text", "days"), PERIODS.items())
def test_periods(text, days):
    assert parse_days(text) == days


@pytest.mark.parametrize("text", ["0d", "-3", "soon", "s", "9" * 30, "3 hours"])
def test_an_unknown_period_gets_examples(text):
    with pytest.raises(AdScopeError, match="Try week"):
        parse_days(text)


def test_longer_spans_take_longer_steps():
    starts = [Step.across(timedelta(days)).start(date(2026, 3, 12)) for days in (5, 60, 400)]
    assert starts == [date(2026, 3, 12), date(2026, 3, 9), date(2026, 3, 1)]
