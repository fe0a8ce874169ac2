"""Encoding each query once, and reading the stored vectors back."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from adscope.core.progress import Progress, quietly
from adscope.db.engine import Database
from adscope.db.spill import Spilled
from adscope.db.tables.queries import QueryRow
from adscope.db.tables.scopes import ScopeRow
from adscope.db.tables.vectors import EncodingRow, VectorBlockRow
from adscope.services import memory, scopes
from adscope.services.scopes import Scope
from adscope.sources.encoder import Encoder, EncoderError

if TYPE_CHECKING:  # An import has no use for SciPy.
    from adscope.core.models.corpus import Rows, Table, Vectors

BLOCK = 2000
_SETTINGS = {"about", "campaigns", "encoder", "model"}
_ID = np.dtype("<i8")
# A larger table of vectors is kept in a temporary file.
IN_MEMORY_BYTES = 16_000_000
# So that two threads do not encode the same queries. Take it before a memory turn.
_filling = threading.Lock()
# Threads share an encoder, and its memory is freed when the last lets go of it.
_encoders: WeakValueDictionary[str, Encoder] = WeakValueDictionary()
_loading = threading.Lock()


class Stored(NamedTuple):
    """None where the scope has no such vector."""

    queries: Table | None
    about: Vectors | None


def encoder_named(name: str, *, download: bool = True) -> Encoder:
    with _loading:
        encoder = _encoders[name] = _encoders.get(name) or Encoder(name, download=download)
    return encoder


def fill(
    db: Database,
    scope_id: int,
    progress: Progress = quietly,
    *,
    for_any_model: bool = False,
) -> str | None:
    """Encode whatever lacks a vector. If the encoder cannot be had, returns what to tell the user.

    Safe to repeat, and to interrupt: it goes on where it stopped.
    """
    if _is_complete(db, scope_id, for_any_model):
        return None
    with _filling:
        scope = scopes.get(db, scope_id)
        try:
            progress("Loading the text encoder (a download, the first time)")
            encoder = encoder_named(scope.settings.encoder)
            _encode_queries(db, scope, encoder, progress)
            _publish(db, scope, encoder.encode([scope.settings.about])[0])
        except EncoderError as error:
            return (
                f"{error} New queries are scored by their words alone, which is less accurate. "
                "Their meaning is filled in once it is available; `adscope encode` tries now."
            )
    del encoder
    memory.release()
    return None


def follow(
    db: Database, scope_id: int, changed: Collection[str], progress: Progress = quietly
) -> str | None:
    """`fill`, if one of the changed settings calls for it."""
    return fill(db, scope_id, progress) if _SETTINGS.intersection(changed) else None


def load(session: Session, scope: Scope, query_ids: Rows) -> Stored:
    """The vectors of these queries, whose ids are in order. One that has none gets zeros."""
    encoding = session.get(EncodingRow, scope.id)
    if not encoding:
        return Stored(None, None)
    about = np.frombuffer(encoding.about_vector, np.int8)
    current = encoding.about and encoding.about == scope.settings.about
    table = _table(session, encoding, query_ids)
    return Stored(table, about if current else None)


def _table(session: Session, encoding: EncodingRow, query_ids: Rows) -> Table:
    shape = len(query_ids), len(encoding.about_vector)
    published = (
        select(VectorBlockRow.query_ids, VectorBlockRow.vectors)
        .where(*_blocks(encoding.scope_id, encoding.encoder))
        .where(VectorBlockRow.id <= encoding.last_block)
        .execution_options(yield_per=4)
    )

    def parts() -> Iterator[tuple[Rows, Vectors]]:
        with session.connection().execute(published) as blocks:
            for packed_ids, packed in blocks if len(query_ids) else ():
                ids = np.frombuffer(packed_ids, _ID)
                rows = query_ids.searchsorted(ids).clip(max=len(query_ids) - 1)
                present = query_ids[rows] == ids
                yield rows[present], np.frombuffer(packed, np.int8).reshape(len(ids), -1)[present]

    if shape[0] * shape[1] > IN_MEMORY_BYTES:
        with suppress(OSError):  # With no room on the disk, memory must do.
            return Spilled(shape, parts())
    table = np.zeros(shape, np.int8)
    for rows, vectors in parts():
        table[rows] = vectors
    return table


def of_text(db: Database, scope_id: int, text: str) -> Vectors | None:
    """A vector to set beside the stored ones. None if that would take a download."""
    with db.read() as session:
        encoding = session.get(EncodingRow, scope_id)
    if not encoding:
        return None
    try:
        vector: Vectors = encoder_named(encoding.encoder, download=False).encode([text])[0]
    except EncoderError:
        return None
    return vector if len(vector) == len(encoding.about_vector) else None


def _blocks(scope_id: int, encoder: str) -> tuple[ColumnElement[bool], ...]:
    return VectorBlockRow.scope_id == scope_id, VectorBlockRow.encoder == encoder


def _last_block(session: Session, scope: Scope) -> int:
    newest = select(func.max(VectorBlockRow.id)).where(*_blocks(scope.id, scope.settings.encoder))
    return session.scalar(newest) or 0


def _encoded(session: Session, scope: Scope, after_block: int = 0) -> Rows:
    packed = select(VectorBlockRow.query_ids).where(
        *_blocks(scope.id, scope.settings.encoder), VectorBlockRow.id > after_block
    )
    return np.frombuffer(b"".join(session.scalars(packed)), _ID)


def _missing(session: Session, scope: Scope) -> Rows:
    present = select(QueryRow.id).where(QueryRow.scope_id == scope.id, QueryRow.present)
    ids = np.fromiter(session.connection().scalars(present), np.int64)
    return np.sort(ids[~np.isin(ids, _encoded(session, scope))])


def _is_complete(db: Database, scope_id: int, for_any_model: bool) -> bool:
    with db.read() as session:
        scope = scopes.load(session, scope_id)
        settings = scope.settings
        if settings.model != "hybrid" and not for_any_model:
            return True
        if len(_missing(session, scope)):
            return False
        last_block = _last_block(session, scope)
        row = session.get(EncodingRow, scope_id)
        published = row and (row.encoder, row.last_block, row.about)
        return not last_block or published == (settings.encoder, last_block, settings.about)


def _encode_queries(db: Database, scope: Scope, encoder: Encoder, progress: Progress) -> None:
    with db.read() as session:
        missing, seen = _missing(session, scope), _last_block(session, scope)
    for start in range(0, len(missing), BLOCK):
        with db.read() as session:
            block = QueryRow.id.in_(missing[start : start + BLOCK].tolist())
            texts = dict(session.execute(select(QueryRow.id, QueryRow.text).where(block)).all())
        if not texts:
            return  # The scope has been deleted.
        with memory.turn():
            ids, vectors = np.fromiter(texts, _ID), encoder.encode(list(texts.values()))
        with db.write() as session:
            if scopes.lock(session, scope.id).settings.encoder != encoder.name:
                return
            # Another process may be at the same work. The first vector stored stands.
            taken = _encoded(session, scope, seen)
            if (new := ~np.isin(ids, taken)).any():
                row = VectorBlockRow(scope_id=scope.id, encoder=encoder.name)
                row.query_ids, row.vectors = ids[new].tobytes(), vectors[new].tobytes()
                session.add(row)
                session.flush()
                seen = seen if len(taken) else row.id
        progress(f"Read the meaning of {start + len(ids):,} of {len(missing):,} queries")


def _publish(db: Database, scope: Scope, about_vector: Vectors) -> None:
    """Switch every process to the new vectors at once, then drop any other encoder's."""
    encoder = scope.settings.encoder
    with db.write() as session:
        if scopes.lock(session, scope.id).settings.encoder != encoder:
            return
        row = EncodingRow(scope_id=scope.id, encoder=encoder, about=scope.settings.about)
        row.last_block, row.about_vector = _last_block(session, scope), about_vector.tobytes()
        session.merge(row)
        session.get_one(ScopeRow, scope.id).edition += 1
        others = select(VectorBlockRow.id).where(VectorBlockRow.encoder != encoder)
        stale = session.scalars(others.filter_by(scope_id=scope.id)).all()
    for block_id in stale:
        with db.write() as session:
            session.execute(delete(VectorBlockRow).filter_by(id=block_id))
