"""The exports that were delivered, and what they have left in the broker's hands."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select

from adscope.core.exports import Format, Line
from adscope.core.labels import Match, Side
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.phrases import ExportRow


@dataclass(frozen=True)
class Delivered:
    id: int
    side: Side
    format: Format
    made_at: dt.datetime
    added: tuple[Line, ...]
    removed: tuple[Line, ...]


def history(db: Database, scope_id: int) -> list[Delivered]:
    """Oldest first."""
    with db.read() as session:
        rows = session.scalars(
            select(ExportRow).filter_by(scope_id=scope_id).order_by(ExportRow.id)
        )
        return [
            Delivered(r.id, r.side, r.format, r.made_at, _lines(r.added), _lines(r.removed))
            for r in rows
        ]


def outstanding(exports: Iterable[Delivered], side: Side) -> dict[Format, set[Line]]:
    """The lines that went out in each format, less those that people were told to remove."""
    lines: dict[Format, set[Line]] = defaultdict(set)
    for export in exports:
        if export.side is side:
            for format in lines:
                if format.broker is export.format.broker:
                    lines[format].difference_update(export.removed)
            lines[export.format].update(export.added)
    return lines


def add(
    db: Database,
    scope_id: int,
    side: Side,
    format: Format,
    added: Iterable[Line],
    removed: Iterable[Line],
    by: str | None,
) -> int:
    row = ExportRow(scope_id=scope_id, side=side, format=format, made_by=by, made_at=utcnow())
    row.added, row.removed = [list(line) for line in added], [list(line) for line in removed]
    with db.write() as session:
        session.add(row)
        session.flush()
        return row.id


def _lines(stored: list[list[str]]) -> tuple[Line, ...]:
    return tuple(Line(text, Match(match), *place) for text, match, *place in stored)
