import subprocess
import sys
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from sumgate.adapters.store import Store, StoreUnavailable, migrations
from sumgate.adapters.store.tables import metadata
from sumgate.agents.errors import BadSettings
from tests.support.programs import free_port


def test_the_migrations_build_the_declared_tables(database_url):
    with Store.open(database_url) as store, store.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": migrations.VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        for table in metadata.tables.values():
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_head_names_the_newest_migration():
    assert ScriptDirectory(Path(migrations.__file__).parent).get_heads() == [migrations.HEAD]


def test_eval_log_has_the_promised_columns_and_index(database_url):
    with Store.open(database_url) as store:
        schema = inspect(store.engine)
        names = [column["name"] for column in schema.get_columns("eval_log")]
        indexes = [index["column_names"] for index in schema.get_indexes("eval_log")]
    promised = "id article_id model_sum model_judge accuracy conciseness neutrality composite retried created_at"
    assert names[:10] == promised.split()
    assert ["created_at", "composite"] in indexes


def test_processes_that_start_together_all_find_the_schema(database_url):
    program = (
        "import sys, alembic.command, psycopg; from sumgate.adapters.store import Store;"
        "print(flush=True); input(); Store.open(sys.argv[1]).close()"
    )
    command = [sys.executable, "-c", program, database_url]
    starters = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for starter in starters:
        starter.stdout.readline()
    for starter in starters:
        starter.stdin.write(b"\n")
        starter.stdin.flush()
    for starter in starters:
        starter.communicate(timeout=120)
    assert [starter.returncode for starter in starters] == [0, 0, 0]


def test_a_database_from_a_newer_release_is_refused(database_url):
    with Store.open(database_url) as store, store.writing() as connection:
        connection.exec_driver_sql("UPDATE sumgate_schema SET version_num = '9999'")
    with pytest.raises(BadSettings, match="newer sumgate"):
        Store.open(database_url)


def test_a_table_of_the_users_own_stops_the_migration_and_is_left_alone(database_url):
    with Store(database_url) as store:
        with store.writing() as connection:
            connection.exec_driver_sql("CREATE TABLE stories (slug TEXT)")
        with pytest.raises(StoreUnavailable, match=r"stories.* already exists"):
            Store.open(database_url)
        assert inspect(store.engine).get_table_names() == ["stories"]


@pytest.mark.parametrize(
    "url", ["mysql://me:hunter2@db/news", "hunter2", "sqlite://", "postgresql://me:a@hunter2@db/x"]
)
def test_a_wrong_url_is_refused_without_being_repeated(url):
    with pytest.raises(BadSettings, match="SUMGATE_DATABASE_URL") as refusal:
        Store(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("scheme", ["postgresql", "postgres", "postgresql+psycopg2", "postgresql+asyncpg"])
def test_a_server_that_is_down_is_named_without_its_password(scheme):
    port = free_port()
    with pytest.raises(StoreUnavailable, match=f"127.0.0.1:{port}/news") as outage:
        Store.open(f"{scheme}://me:hunter2@127.0.0.1:{port}/news")
    assert "hunter2" not in str(outage.value)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "notes.db").write_text("shopping list\n" * 100)
    with pytest.raises(StoreUnavailable, match=r"notes\.db: file is not a database"):
        Store.open(f"sqlite:///{tmp_path}/notes.db")
