import datetime as dt
from enum import StrEnum

from sqlalchemy import JSON, BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from adscope.core.consensus import Decision
from adscope.core.labels import Side, Vote
from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, Person, QueryId, ScopeId


class BatchRow(Base):
    __tablename__ = "batches"
    __table_args__ = (UniqueConstraint("scope_id", "day"), NEVER_REUSE_IDS)

    id: Mapped[Id]
    scope_id: Mapped[ScopeId]
    # The scope's local date for a daily batch; null for one that a rater asked for.
    day: Mapped[dt.date | None]
    channel: Mapped[str]
    threshold: Mapped[float]
    early: Mapped[bool]
    created_at: Mapped[dt.datetime]
    closed_at: Mapped[dt.datetime | None]
    # False while Slack has yet to be sent the batch, or its outcome.
    shown: Mapped[bool] = mapped_column(default=False)


class SuggestionRow(Base):
    """A row of a batch, with its score and figures as they were when posted."""

    __tablename__ = "suggestions"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    batch_id: Mapped[int] = mapped_column(ForeignKey("batches.id", ondelete="CASCADE"), index=True)
    query_id: Mapped[QueryId] = mapped_column(index=True)
    side: Mapped[Side]
    rsv: Mapped[float]
    probability: Mapped[float] = mapped_column(default=0.5)
    parts: Mapped[list[tuple[str, float]]] = mapped_column(JSON, default=list)
    drivers: Mapped[list[tuple[str, float]]] = mapped_column(JSON)
    close_call: Mapped[bool]
    clicks: Mapped[int | None] = mapped_column(BigInteger)
    cost: Mapped[float | None]
    outcome: Mapped[Decision | None]


class ClickState(StrEnum):
    COUNTED = "counted"
    PENDING = "pending"  # by someone not yet known to belong to the channel
    REFUSED = "refused"
    LATE = "late"


class ClickRow(Base):
    """Every click. A rater's latest counted one on a suggestion is their vote."""

    __tablename__ = "clicks"

    id: Mapped[Id]
    suggestion_id: Mapped[int] = mapped_column(
        ForeignKey("suggestions.id", ondelete="CASCADE"), index=True
    )
    rater: Mapped[str] = mapped_column(Person)
    # Null is Undo.
    vote: Mapped[Vote | None]
    clicked_at: Mapped[dt.datetime]
    state: Mapped[ClickState] = mapped_column(index=True)


class IdleDayRow(Base):
    """A day without a batch, because nobody had voted on the open one."""

    __tablename__ = "idle_days"

    scope_id: Mapped[ScopeId] = mapped_column(primary_key=True)
    day: Mapped[dt.date] = mapped_column(primary_key=True)
    batch_id: Mapped[int] = mapped_column(ForeignKey("batches.id", ondelete="CASCADE"))
    remind: Mapped[bool]
