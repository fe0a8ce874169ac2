"""Counting API operations, so as to stop before Google's daily quota does."""

import datetime as dt
import os

from sqlalchemy import delete, func, select

from adscope.core.errors import AdScopeError
from adscope.db.engine import Database
from adscope.db.tables.base import utcnow
from adscope.db.tables.google_ads import UsageRow

_EXPLORER_ACCESS = 2880
# Writes leave room for reading back, and for the next pull.
KEPT_FOR_READING = 100
_DAY = dt.timedelta(days=1)


def spend(db: Database, operations: int) -> None:
    with db.write() as session:
        session.execute(delete(UsageRow).where(UsageRow.at < utcnow() - _DAY))
        session.add(UsageRow(operations=operations))


def left_for_writing(db: Database) -> int:
    allowed = os.environ.get("GOOGLE_ADS_DAILY_OPERATIONS", "").strip() or str(_EXPLORER_ACCESS)
    if not allowed.isdecimal():
        raise AdScopeError("GOOGLE_ADS_DAILY_OPERATIONS must be a whole number, such as 15000.")
    with db.read() as session:
        recent = select(func.sum(UsageRow.operations)).where(UsageRow.at >= utcnow() - _DAY)
        return max(int(allowed) - KEPT_FOR_READING - (session.scalar(recent) or 0), 0)
