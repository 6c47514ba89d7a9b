"""Jobs' titles, and what they read. A server labels the earlier jobs when it starts."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "job_labels",
        sa.Column("job_id", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("title", sa.Text, nullable=False, index=True),
        sa.Column("fingerprint", sa.Text, nullable=False, index=True),
        sa.Column("datasets", sa.JSON, nullable=False),
    )
