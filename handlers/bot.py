"""What handlers and jobs share: the database, Slack, the roster and the thread pools."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from slack_sdk import WebClient
from slack_sdk.http_retry import ConnectionErrorRetryHandler, RateLimitErrorRetryHandler

from adscope.db.engine import Database
from handlers.blocks.kit import Message
from handlers.roster import Roster

TIMEOUT_SECONDS = 15


class Bot:
    def __init__(self, db: Database, token: str, api_url: str = WebClient.BASE_URL) -> None:
        self.db = db
        limited = RateLimitErrorRetryHandler(max_retry_count=2)
        self.client = WebClient(
            token, api_url, TIMEOUT_SECONDS, retry_handlers=[ConnectionErrorRetryHandler(), limited]
        )
        # Slack may have taken a post whose connection dropped, so sending it again would double it.
        self._poster = WebClient(token, api_url, TIMEOUT_SECONDS, retry_handlers=[limited])
        identity = self.client.auth_test()
        self.roster = Roster(self.client, identity["team_id"], identity.get("enterprise_id"))
        # Separate, so that neither a long report nor a model's rebuild delays a ballot.
        self.replies = ThreadPoolExecutor(32, "reply")
        self.work = ThreadPoolExecutor(16, "work")
        self.learning = ThreadPoolExecutor(1, "learn")

    def post(self, channel: str, message: Message, **more: Any) -> str:
        """Returns the message's timestamp."""
        posted = self._poster.chat_postMessage(
            channel=channel,
            text=message.text,
            blocks=message.blocks,
            unfurl_links=False,
            unfurl_media=False,
            **more,
        )
        return str(posted["ts"])

    def update(self, channel: str, ts: str, message: Message) -> None:
        self.client.chat_update(channel=channel, ts=ts, text=message.text, blocks=message.blocks)

    def dm_channel(self, user: str) -> str:
        return str(self.client.conversations_open(users=user)["channel"]["id"])

    def dm(self, user: str, message: Message) -> str:
        return self.post(self.dm_channel(user), message)

    def finish(self) -> None:
        """Wait for the work in flight."""
        self.replies.shutdown()
        self.work.shutdown()
        self.learning.shutdown(cancel_futures=True)
