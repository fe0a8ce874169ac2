"""The `adscope` command. Each command imports what it needs when it runs, so help is instant."""

from typing import Any

import click

from adscope.core.errors import AdScopeError
from bot.cli import (
    agreement,
    export,
    google_ads,
    imports,
    keywords,
    model,
    phrases,
    process,
    scope,
    start,
    upkeep,
)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """An expected failure is one message and a non-zero status."""
        try:
            return super().invoke(context)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except AdScopeError as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            from adscope.db.engine import DatabaseUnavailable

            if isinstance(error, DatabaseUnavailable):
                reason = str(error.orig).partition("\n")[0]
                message = f"The database is unavailable: {reason}. Check DATABASE_URL."
                raise click.ClickException(message) from None
            raise


@click.group(
    cls=_Commands,
    commands=[
        start.demo,
        start.manifest,
        start.doctor,
        process.run,
        process.db,
        imports.import_,
        imports.imports,
        scope.config,
        scope.queries,
        scope.votes,
        scope.close,
        phrases.phrases,
        export.export,
        agreement.agreement,
        keywords.keywords,
        model.evaluate,
        model.encode,
        google_ads.link,
        google_ads.unlink,
        google_ads.sync,
        google_ads.apply,
        google_ads.undo,
        upkeep.pause,
        upkeep.resume,
        upkeep.anonymise,
        upkeep.delete,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
def main() -> None:
    """Decide, as a team in Slack, which search terms a campaign should pay for."""
