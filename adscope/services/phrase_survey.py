"""A scope's queries with their labels, figures and scores, laid out for phrase discovery."""

from collections.abc import Callable, Set
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from adscope.core.labels import Label
from adscope.core.models.thesis import Thesis
from adscope.core.phrases.evidence import Account
from adscope.core.phrases.ngrams import Mask
from adscope.db.engine import Database
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.voting import BatchRow, SuggestionRow
from adscope.services import scoring, stakes, votes
from adscope.services.stakes import Stakes


@dataclass(frozen=True)
class Survey:
    account: Account
    stakes: Stakes
    early: bool

    def mask(self, texts: Set[str]) -> Mask:
        return np.fromiter((text in texts for text in self.account.texts), bool)


def take(db: Database, scope_id: int) -> Survey:
    """It keeps neither the model nor a transaction, so the work that follows delays nobody."""
    with scoring.current(db, scope_id) as learner:
        query_ids, texts = learner.query_ids, learner.model.corpus.texts
        ranking, early = learner.model.ranking(), learner.model.early
    known = stakes.load(db, scope_id)
    figures = np.zeros((len(query_ids), 2))
    with db.read() as session:
        result = session.connection().execute(
            select(QueryRow.id, QueryRow.cost, QueryRow.conversions)
            .where(QueryRow.scope_id == scope_id, QueryRow.present)
            # Most queries have cost nothing, and reading each of them takes time.
            .where(QueryRow.cost.is_distinct_from(0) | QueryRow.conversions.is_distinct_from(0))
            .execution_options(yield_per=5000)
        )
        for chunk in result.partitions() if len(query_ids) else ():
            table = np.array([tuple(row) for row in chunk], dtype=float)
            rows = query_ids.searchsorted(table[:, 0].astype(np.int64)).clip(max=len(query_ids) - 1)
            # An import may have added queries since the model was read.
            held = query_ids[rows] == table[:, 0]
            figures[rows[held]] = table[held, 1:]
        posted = session.execute(
            select(
                SuggestionRow.query_id,
                SuggestionRow.rsv - BatchRow.threshold,
                SuggestionRow.probability,
            )
            .join_from(SuggestionRow, BatchRow)
            .where(BatchRow.scope_id == scope_id, votes.OPEN)
        ).all()
    rsv, probability = ranking.rsv - ranking.threshold, ranking.probability(ranking.rsv)
    # The live score of a query in an open batch would give its votes away.
    for query_id, rsv_then, probability_then in posted:
        row = query_ids == query_id
        rsv[row], probability[row] = rsv_then, probability_then
    relevant, non_relevant = (
        np.isin(query_ids, [query.id for query in known.judged.values() if query.label is label])
        for label in (Label.RELEVANT, Label.NON_RELEVANT)
    )
    account = Account(
        texts,
        cost=figures[:, 0],
        conversions=figures[:, 1],
        relevant=relevant,
        non_relevant=non_relevant,
        rsv=rsv,
        probability=probability,
    )
    return Survey(account, known, early)


def thesis_weights(db: Database, scope_id: int) -> Callable[[str], float]:
    """A word's RSV by the thesis's model, whichever model the scope uses."""
    with scoring.current(db, scope_id) as learner:
        model = Thesis(learner.model.corpus, learner.model.examples)
    return lambda word: model.explain(word).rsv
