import pytest

from adscope.core.errors import AdScopeError
from adscope.core.settings import DAYS, Settings, parse


@pytest.mark.parametrize(
    ("text", "days"),
    [("Mon-Fri", DAYS[:5]), ("sun-tue", (*DAYS[:2], "sunday")), ("fri, mon", DAYS[0:5:4])],
)
def test_days(text, days):
    assert parse("days", text) == days


def test_settings_survive_their_own_spelling():
    settings = Settings().changed(
        {"campaigns": '"Shoes, UK", 12" boots, Brand', "time": "7:05", "outsiders": "YES"}
    )
    assert settings.campaigns == ("Shoes, UK", '12" boots', "Brand")
    assert Settings().changed(settings.as_text()) == settings


@pytest.mark.parametrize(
    "change",
    [
        {"time": "25:00"},
        {"days": ""},
        {"days": "t"},
        {"timezone": "../etc"},
        {"quorum": "0"},
        {"channel": "#ads"},
        {"protected": "!!"},
        {"colour": "red"},
    ],
)
def test_a_bad_value_names_its_setting(change):
    with pytest.raises(AdScopeError, match=next(iter(change))):
        Settings().changed(change)
