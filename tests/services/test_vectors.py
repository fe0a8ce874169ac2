import datetime as dt
from errno import ENOSPC
from unittest.mock import Mock

import numpy as np
import pytest
from sqlalchemy import select

from adscope.db import spill
from adscope.db.tables.vectors import VectorBlockRow
from adscope.services import batches, scopes, scoring, vectors
from adscope.sources.encoder import Encoder
from handlers import why
from tests.encoders import make_encoder
from tests.history import add_query
from tests.team import add_account


@pytest.fixture
def encoded(monkeypatch):
    """Every text that any encoder is given."""
    seen, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, t: seen.extend(t) or encode(self, t))
    monkeypatch.setattr(vectors, "BLOCK", 20)
    return seen


@pytest.fixture
def report(tmp_path):
    def write(*texts):
        path = tmp_path / f"{len(list(tmp_path.glob('*.csv')))}.csv"
        path.write_text("\n".join(["Search term,Clicks", *(f"{text},1" for text in texts)]))
        return path

    return write


def corpus(db, scope):
    with scoring.current(db, scope.id) as learner:
        return learner.model.corpus


def have_vectors(db, scope):
    held = corpus(db, scope)
    return {text for text, vector in zip(held.texts, held.vectors, strict=True) if vector.any()}


def test_imports_encode_each_query_once(db, scope, adscope, report, encoded, encoder):
    adscope("import", report("oak desk", "desk jobs"))
    adscope("import", report("oak desk", "pine bed"))
    assert sorted(filter(None, encoded)) == ["desk jobs", "oak desk", "pine bed"]
    held = corpus(db, scope)
    assert (held.vectors == encoder.encode(held.texts)).all()


@pytest.mark.parametrize("disk_is_full", [False, True])
def test_vectors_in_a_file_give_the_same_scores(db, scope, monkeypatch, disk_is_full):
    add_account(db, scope)
    vectors.fill(db, scope.id)
    add_query(db, scope, "not yet encoded")
    in_memory = scoring.scores(db, scope.id).rsv
    scoring.forget(db, scope.id)
    monkeypatch.setattr(vectors, "IN_MEMORY_BYTES", 0)
    if disk_is_full:
        monkeypatch.setattr(spill, "TemporaryFile", Mock(side_effect=OSError(ENOSPC, "full")))
    assert isinstance(corpus(db, scope).vectors, spill.Spilled) is not disk_is_full
    assert (scoring.scores(db, scope.id).rsv == in_memory).all()


def test_without_the_encoder_words_score_and_vectors_come_later(
    db, scope, adscope, report, tmp_path
):
    folder = make_encoder(tmp_path / "encoder")
    adscope("config", f"encoder={folder}")
    adscope("import", report("oak desk"))
    away = folder.rename(tmp_path / "away")
    result = adscope("import", report("desk jobs"))
    assert result.exit_code == 0
    assert "scored by their words alone" in result.stderr
    assert have_vectors(db, scope) == {"oak desk"}
    assert np.isfinite(scoring.scores(db, scope.id).rsv).all()
    assert batches.open_batch(db, scope.id)
    assert adscope("encode").exit_code == 1

    away.rename(folder)
    assert adscope("encode").exit_code == 0
    assert have_vectors(db, scope) == {"oak desk", "desk jobs"}


def test_the_bot_fills_in_vectors_every_hour(db, scope, bot):
    add_account(db, scope)
    for minute in range(60):
        why.fill_vectors(bot, scope, dt.datetime(2030, 1, 1, 9, minute, tzinfo=dt.UTC))
    bot.learning.submit(int).result()
    assert len(have_vectors(db, scope)) == 50


def test_another_encoder_replaces_the_vectors_only_once_it_works(db, scope, adscope, tmp_path):
    add_account(db, scope)
    vectors.fill(db, scope.id)
    before = corpus(db, scope).vectors
    assert "not available" in adscope("config", f"encoder={tmp_path / 'other'}").stderr
    assert (corpus(db, scope).vectors == before).all()

    make_encoder(tmp_path / "other", dimensions=9)
    assert vectors.fill(db, scope.id) is None
    assert corpus(db, scope).vectors.shape == (50, 9)
    with db.read() as session:
        assert set(session.scalars(select(VectorBlockRow.encoder))) == {str(tmp_path / "other")}


def test_a_new_about_text_is_encoded_and_no_query_again(db, scope, adscope, encoded, encoder):
    add_account(db, scope)
    vectors.fill(db, scope.id)
    encoded.clear()
    adscope("config", "about=oak furniture")
    assert encoded == ["oak furniture"]
    assert (corpus(db, scope).profile.about_vector == encoder.encode(encoded)[0]).all()
    scopes.configure(db, scope.id, {"about": "pizza"})
    assert corpus(db, scope).profile.about_vector is None


def test_the_thesis_model_needs_no_encoder(db, scope, adscope, report, encoded):
    adscope("config", "model=thesis")
    adscope("import", report("oak desk"))
    assert not encoded
    adscope("config", "model=hybrid")
    assert have_vectors(db, scope) == {"oak desk"}


def test_interrupted_work_stays_unseen_and_is_not_repeated(db, scope, encoded):
    def interrupt(message):
        if "40 of 50" in message:
            raise KeyboardInterrupt

    add_query(db, scope, "pine bed")
    vectors.fill(db, scope.id)
    add_account(db, scope)
    with pytest.raises(KeyboardInterrupt):
        vectors.fill(db, scope.id, interrupt)
    assert have_vectors(db, scope) == {"pine bed"}
    vectors.fill(db, scope.id)
    assert len(have_vectors(db, scope)) == len(list(filter(None, encoded))) == 51


def test_two_processes_at_once_store_each_vector_once(db, scope, encoded, encoder):
    def other_process(message):
        if "20 of 50" in message:
            vectors._encode_queries(db, scope, encoder, lambda _: None)

    add_account(db, scope)
    vectors.fill(db, scope.id, other_process)
    with db.read() as session:
        assert len(b"".join(session.scalars(select(VectorBlockRow.query_ids)))) == 50 * 8
    assert len(have_vectors(db, scope)) == 50
