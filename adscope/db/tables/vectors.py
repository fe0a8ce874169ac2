from sqlalchemy.orm import Mapped, mapped_column

from adscope.db.tables.base import NEVER_REUSE_IDS, Base, Id, ScopeId


class VectorBlockRow(Base):
    """Some queries' vectors. Blocks load many times faster than a row per query would."""

    __tablename__ = "vector_blocks"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    scope_id: Mapped[ScopeId] = mapped_column(index=True)
    encoder: Mapped[str]
    # Little-endian 64-bit ids; then, for each, a signed byte per dimension.
    query_ids: Mapped[bytes]
    vectors: Mapped[bytes]


class EncodingRow(Base):
    """The vectors that a scope's model reads. It changes only with the scope's edition."""

    __tablename__ = "encodings"

    scope_id: Mapped[ScopeId] = mapped_column(primary_key=True)
    encoder: Mapped[str]
    # Later blocks belong to work in progress, which no process may use before the others do.
    last_block: Mapped[int]
    about: Mapped[str]
    about_vector: Mapped[bytes]
