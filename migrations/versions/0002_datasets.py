"""Datasets, their original files and their parsed contents."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "datasets",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("space", sa.String),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("info", sa.Text, nullable=False),
    )
    op.create_index("datasets_by_kind", "datasets", ["kind", "number", "space"])
    op.create_table(
        "dataset_files",
        sa.Column("dataset", sa.String, sa.ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "dataset_contents",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column(
            "dataset", sa.String, sa.ForeignKey("datasets.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("is_language", sa.Boolean, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
