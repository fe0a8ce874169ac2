import datetime as dt

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, Person, ScopeId, utcnow


class KeywordRunRow(Base):
    """One search for a seed's candidates."""

    __tablename__ = "keyword_runs"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    scope_id: Mapped[ScopeId] = mapped_column(index=True)
    seed: Mapped[str]
    # The web provider's name. Null for the scope's own search terms.
    provider: Mapped[str | None]
    # Null for the command line.
    asked_by: Mapped[str | None] = mapped_column(Person)
    asked_at: Mapped[dt.datetime] = mapped_column(default=utcnow)

    # Null once the work is done. After this time, its process is presumed dead.
    held_until: Mapped[dt.datetime | None]
    attempts: Mapped[int] = mapped_column(default=1)
    budget: Mapped[int]
    spent: Mapped[int] = mapped_column(default=0)

    notes: Mapped[list[str]] = mapped_column(JSON, default=list)
    texts: Mapped[list[str]] = mapped_column(JSON, default=list)
    features: Mapped[dict[str, list[float | None]]] = mapped_column(JSON, default=dict)
    # A signed byte per dimension, for each text.
    vectors: Mapped[bytes] = mapped_column(default=b"")


class KeywordAnswerRow(Base):
    """The latest Relevant or Not relevant for a candidate. It outlives its run."""

    __tablename__ = "keyword_answers"

    scope_id: Mapped[ScopeId] = mapped_column(primary_key=True)
    seed: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str] = mapped_column(primary_key=True)
    relevant: Mapped[bool]
    person: Mapped[str | None] = mapped_column(Person)
    at: Mapped[dt.datetime]


class SearchPageRow(Base):
    """A page of web results, from a provider that allows keeping them."""

    __tablename__ = "search_pages"

    scope_id: Mapped[ScopeId] = mapped_column(primary_key=True)
    # A digest of the provider's address, the language, the query and the page number.
    request: Mapped[str] = mapped_column(primary_key=True)
    snippets: Mapped[list[list[str]]] = mapped_column(JSON)
    fetched_at: Mapped[dt.datetime]
