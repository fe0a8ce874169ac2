import datetime as dt

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from adscope.core.changes import Direction, Stage, State, Thing
from adscope.core.labels import Match
from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, Person, ScopeId, utcnow


class LinkRow(Base):
    """A scope's Google Ads account. Credentials are never stored."""

    __tablename__ = "ad_links"

    scope_id: Mapped[ScopeId] = mapped_column(primary_key=True)
    customer: Mapped[str]
    manager: Mapped[str | None]
    name: Mapped[str]
    pulled_at: Mapped[dt.datetime | None]

    # Whoever is pulling from the account or changing it.
    holder: Mapped[str | None]
    held_until: Mapped[dt.datetime | None]

    # The latest scheduled pull. `pull_due_since` is null once it has ended, well or not.
    pull_day: Mapped[dt.date | None]
    pull_due_since: Mapped[dt.datetime | None]
    pull_attempts: Mapped[int] = mapped_column(default=0)


class ChangeRow(Base):
    """An apply or an undo, from its preview on."""

    __tablename__ = "ad_changes"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    scope_id: Mapped[ScopeId] = mapped_column(index=True)
    customer: Mapped[str]
    direction: Mapped[Direction]
    undoes: Mapped[int | None]
    stage: Mapped[Stage] = mapped_column(default=Stage.PREVIEWED)
    notes: Mapped[list[str]] = mapped_column(JSON)
    previewed_at: Mapped[dt.datetime] = mapped_column(default=utcnow)
    confirmed_at: Mapped[dt.datetime | None]
    # Null for the command line.
    confirmed_by: Mapped[str | None] = mapped_column(Person)


class StepRow(Base):
    """A `Step`. It is stored as SENDING before Google hears of it."""

    __tablename__ = "ad_steps"

    id: Mapped[Id]
    change_id: Mapped[int] = mapped_column(
        ForeignKey("ad_changes.id", ondelete="CASCADE"), index=True
    )
    thing: Mapped[Thing]
    text: Mapped[str]
    match: Mapped[Match | None]
    parent: Mapped[str]
    shared_list: Mapped[str]
    resource: Mapped[str]
    absent_at: Mapped[dt.datetime | None]
    place: Mapped[str]
    queries: Mapped[int]
    cost: Mapped[float | None]
    note: Mapped[str]
    state: Mapped[State]


class UsageRow(Base):
    """A request's share of the daily quota, which all scopes have in common."""

    __tablename__ = "ad_usage"

    id: Mapped[Id]
    at: Mapped[dt.datetime] = mapped_column(default=utcnow, index=True)
    operations: Mapped[int]
