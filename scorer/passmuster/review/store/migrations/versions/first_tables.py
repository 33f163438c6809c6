"""The first tables."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cases",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        Column("key", LargeBinary, nullable=False),
        Column("decision_id", Text, nullable=False),
        Column("time", BigInteger, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("namespace", "summary")),
        Column("compressed", LargeBinary, nullable=False),
    )
    op.create_index("cases_by_key", "cases", ["key"], unique=True)
    op.create_index("cases_by_decision", "cases", ["decision_id"])
    op.create_index("cases_by_time", "cases", ["time"])
    op.create_table(
        "buckets",
        Column("id", BigInteger, primary_key=True, autoincrement=False),
        *(Column(name, Text, nullable=False) for name in ("namespace", "policy", "assertion", "kind", "mark")),
    )
    op.create_table(
        "entries",
        Column("case_id", BigInteger, primary_key=True),
        Column("assertion", Text, primary_key=True),
        *(Column(name, BigInteger, nullable=False) for name in ("bucket", "position")),
        *(Column(name, Text) for name in ("note", "reviewer")),
        sqlite_with_rowid=False,
    )
    op.create_index("entries_by_bucket", "entries", ["bucket", "position", "case_id"])
    op.create_table(
        "counts",
        Column("span", Integer, primary_key=True),
        *(Column(name, BigInteger, primary_key=True) for name in ("bucket", "start")),
        Column("entries", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sessions",
        Column("key", LargeBinary, primary_key=True),
        Column("name", Text, nullable=False),
        Column("groups", JSON, nullable=False),
        Column("expires", BigInteger, nullable=False),
    )
