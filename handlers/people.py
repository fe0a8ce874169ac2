"""People's names, for where a mention will not do: in a picture, or where it would notify."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from slack_sdk.errors import SlackApiError

from adscope.core.people import alias_name
from handlers.bot import Bot
from handlers.roster import PROFILE_SECONDS


def names(bot: Bot, people: Sequence[str]) -> list[str]:
    def name(person: str) -> str:
        try:
            return alias_name(person) or bot.roster.profile(person, PROFILE_SECONDS).name
        except SlackApiError:
            return person

    with ThreadPoolExecutor(10) as pool:
        return list(pool.map(name, people))
