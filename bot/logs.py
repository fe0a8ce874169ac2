"""The running bot's log: on standard error, with no secret and no line repeated endlessly."""

import logging
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from bot.config import Secrets

_OURS = ("adscope", "bot", "handlers")


def start() -> None:
    secrets = Secrets()

    class Formatter(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return secrets.hide(super().format(record))

    handler = logging.StreamHandler()
    handler.setFormatter(Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    handler.addFilter(_is_news)
    logging.basicConfig(handlers=[handler])
    for package in _OURS:
        logging.getLogger(package).setLevel(logging.INFO)
    # These log each failure that they then raise, and we report that with its context.
    for client in ("slack_sdk.web", "slack_sdk.webhook"):
        logging.getLogger(client).setLevel(logging.CRITICAL)


def _is_news(record: logging.LogRecord) -> bool:
    """A library that cannot reconnect says so every few seconds. Once an hour will do."""
    ours = record.name.partition(".")[0] in _OURS
    return ours or not next(_times_said(record.getMessage(), record.created // 3600))


@lru_cache(100)
def _times_said(message: str, hour: float) -> Iterator[int]:
    return count()
