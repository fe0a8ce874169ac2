import datetime as dt
from enum import StrEnum

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from adscope.core.exports import Format
from adscope.core.labels import Match, Side
from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, Person, ScopeId


class PhraseState(StrEnum):
    SUGGESTED = "suggested"
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"
    TAKEN_BACK = "taken back"


class PhraseActionRow(Base):
    """Everything that anyone did to a phrase. The latest row is its state."""

    __tablename__ = "phrase_actions"

    id: Mapped[Id]
    scope_id: Mapped[ScopeId] = mapped_column(index=True)
    text: Mapped[str]
    match: Mapped[Match]
    side: Mapped[Side]
    state: Mapped[PhraseState]
    person: Mapped[str] = mapped_column(Person)
    at: Mapped[dt.datetime]


class ExportRow(Base):
    """A file that was delivered."""

    __tablename__ = "exports"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    scope_id: Mapped[ScopeId] = mapped_column(index=True)
    side: Mapped[Side]
    format: Mapped[Format]
    # Null for the command line.
    made_by: Mapped[str | None] = mapped_column(Person)
    made_at: Mapped[dt.datetime]
    # The file's lines, and earlier ones that its reader was told to remove.
    added: Mapped[list[list[str]]] = mapped_column(JSON)
    removed: Mapped[list[list[str]]] = mapped_column(JSON)
