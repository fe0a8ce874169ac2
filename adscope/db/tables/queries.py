import datetime as dt

from sqlalchemy import BigInteger, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from adscope.core.consensus import Decision
from adscope.core.labels import Label, Status
from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, Person, ScopeId


class QueryRow(Base):
    __tablename__ = "queries"
    __table_args__ = (
        UniqueConstraint("scope_id", "text"),
        Index(None, "scope_id", "revision"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    scope_id: Mapped[ScopeId]
    text: Mapped[str]
    # The scope's revision when a vote, decision or ruling last touched this query.
    revision: Mapped[int] = mapped_column(server_default="0")

    # Derived from the imports. A null figure is unknown. A query that no import holds any more
    # is not present, and keeps its votes.
    present: Mapped[bool] = mapped_column(default=True)
    impressions: Mapped[int | None] = mapped_column(BigInteger)
    clicks: Mapped[int | None] = mapped_column(BigInteger)
    cost: Mapped[float | None]
    conversions: Mapped[float | None]
    converted: Mapped[bool] = mapped_column(default=False)
    status: Mapped[Status | None]

    # Set when a batch closes.
    decision: Mapped[Decision | None]
    decided_at: Mapped[dt.datetime | None]
    cost_when_decided: Mapped[float | None]

    ruling: Mapped[Label | None]
    ruled_by: Mapped[str | None] = mapped_column(Person)
    ruled_at: Mapped[dt.datetime | None]
