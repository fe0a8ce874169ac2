"""How well each model does on a scope's own labels."""

from dataclasses import dataclass

import numpy as np

from adscope.core.errors import AdScopeError
from adscope.core.models import evaluation
from adscope.core.models.evaluation import Quality
from adscope.db.engine import Database
from adscope.services import scoring

BASELINE = "commoner class"


@dataclass(frozen=True)
class Evaluation:
    relevant: int
    non_relevant: int
    folds: int
    # By model, then BASELINE.
    results: dict[str, Quality]


def of_scope(db: Database, scope_id: int) -> Evaluation:
    with scoring.current(db, scope_id) as learner:
        corpus, examples = learner.model.corpus, dict(learner.model.examples)
        _, relevant = evaluation.labels(learner.model)
    good, bad = int(relevant.sum()), int((~relevant).sum())
    if min(good, bad) < 2:
        raise AdScopeError(
            f"Evaluating needs at least two labels of each kind, and this scope has {good:,} "
            f"relevant and {bad:,} non-relevant. Vote on a batch or two, then try again."
        )
    results = {
        name: evaluation.cross_validate(model(corpus, examples))
        for name, model in scoring.MODELS.items()
    }
    results[BASELINE] = evaluation.quality([(relevant, np.full(len(relevant), relevant.mean()))])
    return Evaluation(good, bad, len(list(evaluation.folds(relevant))), results)
