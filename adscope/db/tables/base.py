"""The declarative base, and the column types that tables share."""

import datetime as dt
import enum
from typing import Annotated, Any, ClassVar

from sqlalchemy import DateTime, Dialect, Double, Enum, ForeignKey, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, mapped_column


def utcnow() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Instant(TypeDecorator[dt.datetime]):
    """Stored as UTC and read back aware, which SQLite does not do by itself."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: Dialect) -> dt.datetime | None:
        return value and value.astimezone(dt.UTC).replace(tzinfo=None)

    def process_result_value(self, value: Any, dialect: Dialect) -> dt.datetime | None:
        return value.replace(tzinfo=dt.UTC) if value else None


class Person(TypeDecorator[str]):
    """A Slack user id. Anonymising someone rewrites every column of this type."""

    impl = Text
    cache_ok = True


Id = Annotated[int, mapped_column(primary_key=True)]
ScopeId = Annotated[int, mapped_column(ForeignKey("scopes.id", ondelete="CASCADE"))]
QueryId = Annotated[int, mapped_column(ForeignKey("queries.id", ondelete="CASCADE"))]

# For ids that buttons or caches hold on to: SQLite would otherwise reuse a deleted row's.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,
        dt.datetime: Instant,
        enum.Enum: Enum(
            enum.Enum,
            native_enum=False,
            length=20,
            values_callable=lambda members: [member.value for member in members],
        ),
    }
