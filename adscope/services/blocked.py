"""Which queries are dealt with already, by a live negative or an accepted phrase."""

from collections.abc import Iterable

from sqlalchemy import select

from adscope.core.live import LiveNegatives
from adscope.core.matching import Blocklist
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.services import account, phrase_log
from adscope.services.phrase_log import PhraseState
from adscope.services.scopes import Scope


def query_ids(db: Database, scope: Scope) -> set[int]:
    """The queries that are blocked wherever they ran, or covered by an accepted phrase."""
    live = LiveNegatives(account.live_negatives(db, scope), account.campaigns(db, scope))
    accepted = phrase_log.standing(db, scope.id, PhraseState.ACCEPTED)
    if not live and not accepted:
        return set()
    covering = Blocklist(each.term.pattern for each in accepted).blocking
    covered, matched = set(), {}
    with db.read() as session:
        for query_id, text in session.connection().execute(
            select(QueryRow.id, QueryRow.text)
            .where(QueryRow.scope_id == scope.id, QueryRow.present)
            .execution_options(yield_per=5000)
        ):
            if accepted and covering(text):
                covered.add(query_id)
            elif live and live.matching(text):
                matched[text] = query_id
    return covered | {matched[text] for text in by_live_negatives(db, scope, live, matched)}


def by_live_negatives(
    db: Database, scope: Scope, live: LiveNegatives, texts: Iterable[str]
) -> set[str]:
    """Those of the queries that are blocked in every place where they ran."""
    blocked, partly = set(), {}
    for text in texts if live else ():
        if negatives := live.matching(text):
            if live.close(negatives, None):
                blocked.add(text)
            else:
                partly[text] = negatives
    for text, places in account.placements(db, scope, partly).items():
        if all(live.close(partly[text], place.campaign, place.ad_group) for place in places):
            blocked.add(text)
    return blocked
