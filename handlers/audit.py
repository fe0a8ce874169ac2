"""Telling the managers about negatives that block good queries."""

import datetime as dt
from hashlib import sha256

from adscope.services import audit, claims
from adscope.services.scopes import Scope
from handlers.blocks import phrases as blocks
from handlers.bot import Bot
from handlers.once import tell_managers_once
from handlers.request import Request


def show(request: Request) -> None:
    if findings := audit.findings(request.db, request.scope.id):
        request.reply(blocks.audit(request.scope, findings, manager=request.is_manager))
    else:
        request.reply(
            "No negative that AdScope knows of blocks a converted or relevant query. "
            "Import your negative keyword report to have the live ones checked too."
        )


def after_import(bot: Bot, scope: Scope, now: dt.datetime | None = None) -> None:
    """Also a scheduled job, which catches imports made by any other process."""
    claim = claims.take(bot.db, scope.id, f"audit:{scope.edition}")
    if not claim:
        return
    if findings := audit.findings(bot.db, scope.id):
        # The managers hear again only when the list changes.
        pairs = sorted((str(each.negative), q.text) for each in findings for q in each.queries)
        key = f"audited:{sha256(repr(pairs).encode()).hexdigest()[:16]}"
        tell_managers_once(bot, scope, key, blocks.audit(scope, findings, manager=True))
    claims.finish(bot.db, claim)
