"""Finding and measuring a seed's candidates, in the scope's search terms or on the web."""

from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np

from adscope.core.errors import AdScopeError
from adscope.core.keywords.features import Sheet
from adscope.core.keywords.study import study
from adscope.core.models.corpus import Floats, Vectors
from adscope.core.progress import Progress, now_and_then, quietly
from adscope.db.engine import Database
from adscope.services import keyword_runs, keywords, memory, scopes, scoring, vectors
from adscope.services.claims import LEASE
from adscope.services.keyword_runs import Run, StoredLedger
from adscope.sources.encoder import EncoderError
from adscope.sources.search.own import OwnSearches
from adscope.sources.search.providers import Provider
from adscope.sources.search.web import Web

# A run that its process died on this often may be what kills it.
ATTEMPTS = 3
_NO_QUERIES = (
    "There are no search terms to draw keywords from yet. Import a report first, or ask whoever "
    "runs AdScope to connect a web search."
)


def announcement(run: Run) -> str:
    """What to say before any work, and so before any request."""
    if not run.provider:
        return f"Looking through your search terms for keywords like “{run.seed}”."
    return (
        f"Searching the web for keywords like “{run.seed}”, with at most "
        f"{run.budget - run.spent:,} requests to {run.provider}."
    )


def work(db: Database, run: Run, provider: Provider | None, progress: Progress = quietly) -> Run:
    """Finish a run. One that fails is dropped; one whose process dies can be taken up again."""
    keep_hold = now_and_then(lambda _: keyword_runs.hold(db, run), LEASE.total_seconds() / 8)

    def working(sentence: str) -> None:
        keep_hold(sentence)
        progress(sentence)

    try:
        if run.attempts > ATTEMPTS or run.provider != (provider and provider.name):
            raise AdScopeError(f"The search for “{run.seed}” was interrupted. Ask for it again.")
        return keyword_runs.finish(db, run, *_study(db, run, provider, working))
    except Exception:
        keyword_runs.discard(db, run)
        raise


def _study(
    db: Database, run: Run, provider: Provider | None, progress: Progress
) -> tuple[Sheet, list[str]]:
    # The thesis model has no use for vectors, so they may not have been made yet.
    vectors.fill(db, run.scope_id, progress, for_any_model=not provider)
    # A web search takes little memory and much time, so it takes no turn.
    with nullcontext() if provider else memory.turn():
        return _measure(db, run, provider, progress)


def _measure(
    db: Database, run: Run, provider: Provider | None, progress: Progress
) -> tuple[Sheet, list[str]]:
    scope_id, notes = run.scope_id, []
    encoder = None
    try:
        encoder = vectors.encoder_named(scopes.get(db, scope_id).settings.encoder)
    except EncoderError as error:
        notes.append(f"{error} These keywords are ranked without their meaning, so less well.")

    def encode(texts: Sequence[str]) -> Vectors:
        return encoder.encode(texts) if encoder else np.zeros((len(texts), 0), np.int8)

    def rsv(texts: Sequence[str], found: Vectors) -> Floats:
        with scoring.current(db, scope_id) as learner:
            model = learner.model
            fits = found.size and found.shape[1] == model.corpus.vectors.shape[1]
            pairs = zip(texts, found, strict=True)
            return np.array([model.explain(text, v if fits else None).rsv for text, v in pairs])

    with scoring.current(db, scope_id) as learner:
        corpus = learner.model.corpus
    wanted = keywords.still_open(db, scope_id, run.seed)
    if provider:
        web = Web(provider, StoredLedger(db, run, provider), progress)
        sheet = study(run.seed, web, encode, rsv if len(corpus) else None, wanted)
        return sheet, notes + web.notes
    if not len(corpus):
        raise AdScopeError(_NO_QUERIES)
    return study(run.seed, OwnSearches(corpus, encode), encode, rsv, wanted), notes
