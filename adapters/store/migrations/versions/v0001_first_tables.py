"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "eval_log",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("article_id", sa.Text, nullable=False),
        sa.Column("model_sum", sa.Text, nullable=False),
        sa.Column("model_judge", sa.Text, nullable=False),
        sa.Column("accuracy", sa.Double),
        sa.Column("conciseness", sa.Double),
        sa.Column("neutrality", sa.Double),
        sa.Column("composite", sa.Double),
        sa.Column("retried", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("feed", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("round", sa.BigInteger, nullable=False),
        sa.Column("attempt", sa.BigInteger, nullable=False),
        sa.Column("rubric_version", sa.Text, nullable=False),
        sa.Column("judging_version", sa.Text, nullable=False),
        sa.Column("prompt_version", sa.Text, nullable=False),
        sa.Column("scores", sa.JSON),
        sa.Column("passed", sa.Boolean),
        sa.Column("decision", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("in_sample", sa.Boolean, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("cache_read_tokens", sa.BigInteger, nullable=False),
        sa.Column("cache_write_tokens", sa.BigInteger, nullable=False),
        sa.Column("cost", sa.Double, nullable=False),
        sa.Column("latency_ms", sa.BigInteger, nullable=False),
        sa.Column("figures", sa.Text, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("rationale", sa.Text, nullable=False),
        sa.Column("verdicts", sa.Text, nullable=False),
    )
    op.create_index("eval_log_article_id", "eval_log", ["article_id"])
    op.create_index("eval_log_created_at_composite", "eval_log", ["created_at", "composite"])
    op.create_table(
        "stories",
        sa.Column("article_id", sa.Text, primary_key=True),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("round", sa.BigInteger, nullable=False),
        sa.Column("feed", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("live", sa.Boolean, nullable=False),
        sa.Column("attempt_id", sa.Text),
        sa.Column("embargo", sa.DateTime(timezone=True)),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("summary", sa.Text),
    )
    op.create_index("stories_counts", "stories", ["status", "feed", "reason"])
    op.create_index("stories_live", "stories", ["live", "updated_at", "article_id"])
    op.create_index("stories_queue", "stories", ["status", "updated_at", "article_id"])
    op.create_table(
        "story_events",
        sa.Column("article_id", sa.Text, primary_key=True),
        sa.Column("version", sa.BigInteger, primary_key=True),
        sa.Column("feed", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("change", sa.Text, nullable=False),
    )
    op.create_table(
        "published",
        sa.Column("event_id", sa.Text, primary_key=True),
        sa.Column("article_id", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("sequence", sa.BigInteger, nullable=False),
        sa.Column("feed", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("approved_by", sa.Text),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("round", sa.BigInteger, nullable=False),
        sa.Column("attempt_id", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("draw", sa.Double),
        sa.Column("summary", sa.Text),
        sa.Column("event", sa.Text, nullable=False),
    )
    op.create_index("published_article_id", "published", ["article_id", "version"])
    op.create_index("published_draw", "published", ["draw"])
    op.create_table(
        "sources",
        sa.Column("article_id", sa.Text, primary_key=True),
        sa.Column("version", sa.BigInteger, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("round", sa.BigInteger, nullable=False),
        sa.Column("source_hash", sa.Text, nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("article", sa.Text),
    )
    op.create_table(
        "actions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("article_id", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("editor", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("attempt_id", sa.Text),
        sa.Column("edit", sa.Text),
        sa.Column("fault", sa.Text),
        sa.Column("accepted", sa.Boolean, nullable=False),
        sa.Column("refusal", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("actions_article_id", "actions", ["article_id"])
    op.create_index("actions_created_at", "actions", ["created_at"])
    op.create_table(
        "rejections",
        sa.Column("event_id", sa.Text, primary_key=True),
        sa.Column("article_id", sa.Text),
        sa.Column("revision", sa.BigInteger),
        sa.Column("feed", sa.Text),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("line", sa.BigInteger),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("event", sa.Text, nullable=False),
    )
    op.create_index("rejections_article_id", "rejections", ["article_id"])
    op.create_index("rejections_counts", "rejections", ["feed", "reason"])
    op.create_index("rejections_created_at", "rejections", ["created_at"])
    op.create_table(
        "rubrics",
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.create_table(
        "new_normals",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("feed", sa.Text, nullable=False),
        sa.Column("editor", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "spot_checks",
        sa.Column("event_id", sa.Text, primary_key=True),
        sa.Column("article_id", sa.Text, nullable=False),
        sa.Column("good", sa.Boolean, nullable=False),
        sa.Column("editor", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("spot_checks_article_id", "spot_checks", ["article_id"])
    op.create_table(
        "run_desk",
        sa.Column("article_id", sa.Text, primary_key=True),
        sa.Column("wake_at", sa.DateTime(timezone=True)),
        sa.Column("story", sa.Text, nullable=False),
    )
    op.create_index("run_desk_wake_at", "run_desk", ["wake_at"])
    op.create_table(
        "run_queue",
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("article_id", sa.Text, nullable=False),
        sa.Column("ticket", sa.Text, nullable=False),
        sa.Column("retry", sa.Boolean, nullable=False),
        sa.Column("fresh", sa.Boolean, nullable=False),
        sa.Column("assignment", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("run_queue_article_id", "run_queue", ["article_id"])
    op.create_index("run_queue_order", "run_queue", ["retry", "position"])
    op.create_table(
        "run_drafts",
        sa.Column("article_id", sa.Text, primary_key=True),
        sa.Column("drafted", sa.Text, nullable=False),
    )
    op.create_table(
        "run_outbox",
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("start", sa.BigInteger, nullable=False),
        sa.Column("lines", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("run_outbox_target", "run_outbox", ["target", "position"])
    op.create_table(
        "run_rows",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("story", sa.Text, nullable=False),
        sa.Column("taken", sa.BigInteger, nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
        sa.Column("found", sa.BigInteger, nullable=False),
    )
    op.create_index("run_rows_story", "run_rows", ["story"])
    op.create_index("run_rows_reading", "run_rows", ["reading"])
    op.create_table(
        "run_copies",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("attempt_id", sa.Text, nullable=False),
        sa.Column("title_hash", sa.Text, nullable=False),
    )
    op.create_table(
        "run_flags",
        sa.Column("name", sa.Text, primary_key=True),
    )
