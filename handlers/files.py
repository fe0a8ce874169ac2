"""Sending charts. Slack has no private upload, so a person's go by direct message."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from slack_sdk.errors import SlackClientError

from adscope.render.charts import Chart
from handlers import errors
from handlers.blocks.kit import escape
from handlers.bot import Bot
from handlers.request import Call

log = logging.getLogger(__name__)


def send_charts(
    bot: Bot, channel: str, charts: Sequence[Chart], comment: str, thread_ts: str | None = None
) -> None:
    """As shared files: an image block fails when its file has only just been uploaded."""
    uploads = [
        {"filename": c.name, "title": c.title, "alt_txt": c.alt_text[:1000], "file": c.png}
        for c in charts
    ]
    comment = " ".join([comment, *(escape(chart.caption) for chart in charts if chart.caption)])
    bot.client.files_upload_v2(
        channel=channel, file_uploads=uploads, initial_comment=comment, thread_ts=thread_ts
    )


@contextmanager
def or_else_say(call: Call, sentence: str) -> Iterator[None]:
    """For pictures that follow an answer which stands without them."""
    try:
        yield
    except (SlackClientError, OSError) as error:
        log.warning("An upload failed: %s", error)
        call.reply(f"{sentence} {errors.explain(error) or ''}".strip())
