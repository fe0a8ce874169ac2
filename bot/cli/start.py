"""Commands for getting started: try AdScope, make its Slack app, check the set-up."""

import json
import re
from pathlib import Path

import click

from adscope.core.errors import AdScopeError
from bot.cli.common import say


@click.command()
@click.argument(
    "report", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--once", is_flag=True, help="Play a few days in the terminal, and exit.")
def demo(report: Path | None, once: bool) -> None:
    """Try AdScope without Slack, on a sample or your own report.

    The real bot runs against a local stand-in for Slack. It needs no token and keeps nothing.
    """
    import signal
    import sys
    import threading
    import webbrowser
    from contextlib import suppress

    from bot.demo import play, world

    if not report:
        say("The sample report is model-written: Brightpane, an invented window company.")
    if once:
        with world.running(report, say) as running:
            for passage in play.transcript(running):
                click.echo(passage)
        return
    # However it is stopped, the throwaway database is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with world.running(report, say) as running, suppress(KeyboardInterrupt):
        url = play.serve_page(running)
        click.echo(f"The demo is at {url} (Ctrl+C stops it)")
        if sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        play.keep_voting(running)


@click.command()
@click.option("--url", help="The bot's public https:// address, to use HTTP and not Socket Mode.")
def manifest(url: str | None) -> None:
    """Print the Slack app's manifest, and a link that creates the app."""
    from bot.manifest import create_link, manifest

    if url is not None and not re.fullmatch(r"https://[^\s/?#]+(/[^\s?#]*)?", url):
        raise AdScopeError("Slack needs a public address such as https://adscope.example.com.")
    click.echo(json.dumps(manifest(url), indent=2))
    say(f"\nTo create the app in Slack, open this link:\n{create_link(url)}")


@click.command()
def doctor() -> None:
    """Check the database, tokens, permissions, messages and channels."""
    from adscope.core.wording import counted
    from bot.doctor import examine

    failures = 0
    for finding in examine():
        failures += finding.verdict == "FAIL"
        click.echo(f"{finding.verdict:<5} {finding.subject}: {finding.detail}")
    if failures:
        raise AdScopeError(f"{counted(failures, 'check')} failed. Each line says what to do.")
