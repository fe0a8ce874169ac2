"""Times every Slack command and command-line command, on accounts of several sizes.

    python -m tests.benchmarks.commands [ACCOUNT ...] [--keep FOLDER] [--only REGEX] [--cpu]

An ACCOUNT is a number of made-up queries, or a report. `30000+year` adds 130,000 votes.
One `adscope run` answers all of an account's Slack commands, while raters vote five times a
second. Slack and Google Ads are the loopback fakes; the text encoder is the real one.
The first import encodes every query and takes minutes, so `--keep` keeps it, with its time.
"""

import argparse
import os
import re
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, nullcontext
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.benchmarks import rig
from tests.benchmarks.commands import steps
from tests.benchmarks.commands.accounts import Account
from tests.benchmarks.models.tasks import print_table
from tests.google_ads.account import CUSTOMER
from tests.google_ads.server import FakeGoogle


class Timing(NamedTuple):
    seconds: float
    # The bot's peak so far, and the slowest acknowledgement of a vote meanwhile.
    megabytes: int = 0
    click: float = 0

    def __str__(self):
        of_bot = f", {self.megabytes} MB, click {1000 * self.click:.0f} ms"
        return f"{self.seconds:.2f} s{of_bot if self.megabytes else ''}"


def cpu_seconds(bot):
    fields = Path(f"/proc/{bot.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def when_idle(bot):
    """Its CPU time once it is at rest, so that no step pays for the one before."""
    before = -1
    while (now := cpu_seconds(bot)) - before > 0.015:
        before = now
        time.sleep(0.15)
    return now


def time_slack(url, account, options):
    started = time.perf_counter()
    with rig.running_bot(url) as (slack, bot):
        seconds = cpu_seconds(bot) if options.cpu else time.perf_counter() - started
        yield "adscope run, to connect", Timing(seconds)

        def timing(work, voting):
            before = when_idle(bot)
            with voting as clicks:
                seconds = rig.timed(work)
            cpu = when_idle(bot) - before
            return Timing(cpu if options.cpu else seconds, rig.peak_megabytes(bot.pid), max(clicks))

        first = timing(lambda: rig.next_batch(slack), nullcontext([0]))
        yield "/adscope next, after a start", first
        pane = slack.posts(rig.CHANNEL)[0]
        for name, work in steps.in_slack(slack, account.next_report, options.seed).items():
            if re.search(options.only, name := f"/adscope {name}"):
                voting = rig.clicking(slack, pane)
                yield name, timing(work, nullcontext([0]) if name.endswith("close") else voting)
        if re.search(options.only, "adscope doctor"):
            yield "adscope doctor", time_process(options, rig.adscope, url, "doctor", env=slack.env)


def time_process(options, work, *arguments, **more):
    before = sum(os.times()[2:4])
    seconds = rig.timed(lambda: work(*arguments, **more))
    return Timing(sum(os.times()[2:4]) - before if options.cpu else seconds)


def time_account(account, options):
    yield "adscope import, the first", Timing(account.import_once())
    with ExitStack() as stack:
        url = stack.enter_context(rig.empty_database(options.database_url))
        folder = Path(stack.enter_context(TemporaryDirectory()))
        google = stack.enter_context(FakeGoogle(folder))
        google.account.currency = "USD"
        for group in range(rig.AD_GROUPS):
            google.account.ad_group(*rig.place(group))
        os.environ.update(google.env, GOOGLE_ADS_DAILY_OPERATIONS="100000", ADSCOPE_SEARCH="")
        yield "adscope db copy", time_process(options, rig.adscope, account.url, "db", "copy", url)
        account.set_up(url)
        rig.adscope(url, "link", CUSTOMER)
        yield from time_slack(url, account, options)
        for name, work in steps.on_the_command_line(url, account.next_report, options.seed).items():
            if re.search(options.only, name := f"adscope {name}"):
                yield name, time_process(options, work)


def show(accounts, timings):
    sized = [each for each in accounts if each.size and not each.has_year]
    pairs = list(pairwise(sized))
    rows = [
        [
            name,
            *(f"{row[each].seconds:.2f}" for each in accounts),
            *(row[large].seconds / max(row[small].seconds, 0.01) for small, large in pairs),
            max(each.megabytes for each in row.values()) or "",
            round(1000 * max(each.click for each in row.values())) or "",
        ]
        for name, row in timings.items()
    ]
    peaks = [max(row[each].megabytes for row in timings.values()) for each in accounts]
    rows.append(["the bot's peak, MB", *peaks, *[""] * (len(pairs) + 2)])
    growth = [f"x{large.size / small.size:g}" for small, large in pairs]
    header = ["", *(each.title for each in accounts), *growth, "peak MB", "click ms"]
    print_table(
        "Seconds; their growth with the queries; the worst account's peak and click", header, rows
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("accounts", nargs="*", default=["300", "30000", "300000", "30000+year"])
    parser.add_argument("--keep", type=Path, help="keep the imported accounts in this folder")
    parser.add_argument("--only", default="", help="time the commands that match this")
    parser.add_argument("--cpu", action="store_true", help="show CPU time, for a busy machine")
    parser.add_argument("--seed", default="patio doors", help="something that the account sells")
    parser.add_argument("--database-url", help="a PostgreSQL server to make a scratch database on")
    options = parser.parse_args()
    timings = defaultdict(dict)
    with TemporaryDirectory() as scratch:
        accounts = [
            Account(name, (options.keep or Path(scratch)).resolve()) for name in options.accounts
        ]
        for account in accounts:
            for name, timing in time_account(account, options):
                print(f"{account.title}: {name}: {timing}", file=sys.stderr)
                timings[name][account] = timing
    show(accounts, timings)


if __name__ == "__main__":
    main()
