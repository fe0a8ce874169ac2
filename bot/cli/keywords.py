"""`adscope keywords`."""

import json
import sys
from typing import TYPE_CHECKING

import click

from bot.cli.common import open_scope, print_csv, say, scope_option

if TYPE_CHECKING:
    from adscope.db.engine import Database
    from adscope.services.keywords import Outlook


@click.command()
@click.argument("seed", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(0), default=100, show_default=True, help="How many to list."
)
@click.option("--json", "as_json", is_flag=True, help="JSON, with each keyword's features.")
@click.option(
    "--ask/--no-ask",
    default=None,
    help="Ask ten questions first.  [default: in a terminal, unless --json]",
)
@scope_option
def keywords(
    seed: tuple[str, ...], limit: int, as_json: bool, ask: bool | None, scope_name: str
) -> None:
    """Find new keywords like SEED, the best first."""
    from adscope.core.progress import now_and_then
    from adscope.services import keyword_runs, keyword_search
    from adscope.services.keywords import outlook
    from adscope.sources.search import providers

    provider = providers.from_environment()
    db, scope = open_scope(scope_name)
    run = keyword_runs.begin(db, scope.id, " ".join(seed), provider, None)
    if not run.done:
        say(keyword_search.announcement(run))
        try:
            run = keyword_search.work(db, run, provider, now_and_then(say, 2))
        except KeyboardInterrupt:
            keyword_runs.discard(db, run)
            raise
    say(" ".join([run.origin, *run.notes]))
    found = outlook(db, scope.id, run.id)
    if ask or (ask is None and not as_json and sys.stdin.isatty() and sys.stderr.isatty()):
        found = _interview(db, found)
    best = found.ranked[:limit]
    if as_json:
        listed = [
            {"keyword": s.keyword, "score": s.score, "confirmed": s.confirmed, **s.features}
            for s in best
        ]
        click.echo(json.dumps(listed, indent=2))
    else:
        print_csv(["keyword", "score"], ((each.keyword, round(each.score, 3)) for each in best))


def _interview(db: "Database", found: "Outlook") -> "Outlook":
    from adscope.services.keywords import answer, outlook

    run, choices = found.run, click.Choice(["y", "n", "s", "q"], case_sensitive=False)
    say("Would you want your ads shown for these? y: yes, n: no, s: skip, q: show the list.")
    while found.questions:
        for question in found.questions:
            said = click.prompt(f"  {question.text}", type=choices, show_choices=False, err=True)
            if said == "q":
                return outlook(db, run.scope_id, run.id)
            if said != "s":
                answer(db, run.scope_id, run.id, question.row, None, relevant=said == "y")
        found = outlook(db, run.scope_id, run.id)
        say(f"The best so far: {', '.join(each.keyword for each in found.ranked[:15])}.")
        if not found.questions or not click.confirm("Ten more?", err=True):
            break
    return found
