"""The `adscope` command with its waits cut short: `python -m tests.hurried run`."""

import datetime as dt

from adscope.services import claims
from handlers import bot

bot.TIMEOUT_SECONDS = 3
claims.LEASE = dt.timedelta(seconds=5)

from bot import scheduler  # noqa: E402  (the handlers read the time-out as they load)
from bot.cli import main  # noqa: E402

scheduler.SECOND = "*"
scheduler.STUCK_SECONDS = 5
main()
