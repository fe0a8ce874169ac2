import datetime as dt

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, Person, ScopeId, utcnow


class ScopeRow(Base):
    __tablename__ = "scopes"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    # Also among the settings; the column makes "one channel, one scope" a constraint.
    channel: Mapped[str | None] = mapped_column(unique=True)
    settings: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    currency: Mapped[str | None]
    paused: Mapped[bool] = mapped_column(default=False)
    # Rises when some queries' evidence changes; a cached model then learns just those.
    revision: Mapped[int] = mapped_column(default=0)
    # Rises when the queries, their figures or the settings change.
    edition: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[dt.datetime] = mapped_column(default=utcnow)


class SubscriberRow(Base):
    """A rater who gets the ballots by direct message."""

    __tablename__ = "subscribers"

    scope_id: Mapped[ScopeId] = mapped_column(primary_key=True)
    rater: Mapped[str] = mapped_column(Person, primary_key=True)


class ClaimRow(Base):
    """Work that must happen once, whichever process gets there first."""

    __tablename__ = "claims"

    scope_id: Mapped[ScopeId] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    first_taken_at: Mapped[dt.datetime]
    held_until: Mapped[dt.datetime]
    result: Mapped[str | None]
