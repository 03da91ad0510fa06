"""Numbered, forward-only migrations, each committed together with its version."""

from collections.abc import Collection, Mapping
from pathlib import Path

from storage.database import Session, StorageError

_SCRIPTS = Path(__file__).with_name("migrations")


async def pending(session: Session, tables: Collection[str]) -> list[Path]:
    """The scripts that a database with these tables still needs. A foreign or newer one is refused."""
    scripts = sorted(_SCRIPTS.glob("*.sql"))
    if not tables:
        return scripts
    if "renga_schema" not in tables:
        raise StorageError("That database belongs to another program; set RENGA_DATABASE to one of Renga's own.")
    [(version,)] = await session.query("SELECT version FROM renga_schema")
    if version > len(scripts):
        raise StorageError("That database was written by a newer Renga; upgrade Renga to open it.")
    return scripts[version:]


async def apply(transaction: Session, script: Path, dialect: Mapping[str, str]) -> None:
    """Run one script. `dialect` spells `{serial}`, a generated key, and `{clustered}`, a table stored in key order."""
    sql = script.read_text(encoding="utf-8").format_map(dialect)  # noqa: ASYNC240 (a few kilobytes, at start-up)
    for statement in filter(str.strip, sql.split(";\n")):
        await transaction.query(statement)
    await transaction.query("UPDATE renga_schema SET version = :version", version=int(script.name[:4]))
