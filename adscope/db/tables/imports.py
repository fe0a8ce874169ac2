import datetime as dt
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from adscope.core.reports import Kind
from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, Person, utcnow


class ImportState(StrEnum):
    STAGED = "staged"  # being stored, and seen by nobody
    LIVE = "live"
    TAKEN_BACK = "taken back"
    REPLACED = "replaced"


class ImportRow(Base):
    __tablename__ = "imports"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    # Null while staged, so that a first import creates its scope only if it succeeds.
    scope_id: Mapped[int | None] = mapped_column(
        ForeignKey("scopes.id", ondelete="CASCADE"), index=True
    )
    state: Mapped[ImportState] = mapped_column(default=ImportState.STAGED)
    # Set to the scope's revision when the queries' totals fall behind this import; null once
    # they have caught up.
    uncounted_since: Mapped[int | None]
    name: Mapped[str]
    kind: Mapped[Kind]
    fingerprint: Mapped[str | None]
    imported_by: Mapped[str | None] = mapped_column(Person)
    imported_at: Mapped[dt.datetime] = mapped_column(default=utcnow)

    # Null when the report has no readable dates. It then ends on the day of its import.
    start: Mapped[dt.date | None]
    end: Mapped[dt.date]
    rows: Mapped[int]
    cost: Mapped[float | None]
    currency: Mapped[str | None]
    hidden_share: Mapped[float | None]
    campaigns: Mapped[list[str]] = mapped_column(JSON)
    attached_lists: Mapped[list[tuple[str, str]]] = mapped_column(JSON)
    # How many queries lost days to a partial overlap when this import was last counted.
    partial_overlaps: Mapped[int] = mapped_column(default=0)


class PageRow(Base):
    """A run of a report's rows in order of their text, as compressed JSON. It never changes."""

    __tablename__ = "import_pages"

    import_id: Mapped[int] = mapped_column(
        ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    first_text: Mapped[str]
    last_text: Mapped[str]
    data: Mapped[bytes]
