"""Options and output that the terminal's commands share. Heavy modules are imported only when a command runs."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import click

from bot.errors import UserError
from bot.plurals import counted, series

if TYPE_CHECKING:
    from bot.config import Config
    from bot.engine.engine import Engine
    from bot.engine.reply.gate import Gate
    from bot.engine.scope import ReplyScope

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_MOST_SERVERS_NAMED = 5

UNGATED = ("run", "chat", "check", "backup", "doctor", "copy-to")
"""The first two pass each reply through the gate themselves. The others print paths, and no learned text."""


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value is not None and value is not False:
        context.meta[f"renga.{option.name}"] = value


def _shared(name: str) -> Any:
    return click.get_current_context().meta.get(f"renga.{name}")


def shared_options(command: F) -> F:
    """`--config`, `--guild`, `--random-seed` and `--json`, before or after the command's name."""
    options: list[tuple[str, dict[str, Any]]] = [
        ("--json", {"is_flag": True, "help": "Print one JSON object a line."}),
        ("--random-seed", {"type": int, "metavar": "N", "help": "Make the result repeatable."}),
        ("--guild", {"type": click.IntRange(0, 2**63 - 1), "metavar": "ID", "help": "Use this Discord server's data."}),
        ("--config", {"type": click.Path(dir_okay=False, path_type=Path), "help": "Read this, not ./config.toml."}),
    ]  # fmt: skip
    for flag, settings in options:
        command = click.option(flag, expose_value=False, callback=_remember, **settings)(command)
    return command


as_option = click.option("--as", "who", metavar="WHO", help="A member, a named style, or a blend such as wilde+sam.")


def config(**given: object) -> "Config":
    from bot.config import load_config

    return load_config(_shared("config"), **given)


def guild() -> int:
    from bot.engine.message import LOCAL_GUILD

    return int(_shared("guild") or LOCAL_GUILD)


def random_seed() -> int | None:
    seed: int | None = _shared("random_seed")
    return seed


def scope() -> "ReplyScope":
    """The operator can read the database anyway, so the terminal uses every channel's words."""
    from bot.engine.scope import ReplyScope

    return ReplyScope(guild=guild(), audience=None)


def with_engine(
    job: Callable[["Engine"], Awaitable[T]], *, if_missing: Literal["create", "refuse", "empty"] = "empty"
) -> T:
    """Run a job on the configured database.

    Only commands that learn should create one, or a later `backup` would mistake it for the bot's. With "empty", the
    job gets a temporary database in place of a missing one.
    """
    import asyncio
    from contextlib import AsyncExitStack
    from tempfile import TemporaryDirectory

    from bot.cli.progress import progress
    from bot.engine.engine import open_engine
    from bot.engine.reply.gate import load_gate
    from bot.engine.reply.reader import NothingLearned
    from storage.database import MissingDatabase

    context = click.get_current_context()

    async def run() -> T:
        async with AsyncExitStack() as stack:
            try:
                opening = open_engine(
                    config().database,
                    random_seed=random_seed(),
                    create=if_missing == "create",
                    on_upgrade=_show_upgrade,
                    show_erasing=lambda: progress("Going on with an interrupted erasure"),
                )
                engine = await stack.enter_async_context(opening)
            except MissingDatabase as error:
                if if_missing == "refuse":
                    raise
                context.meta["renga.missing"] = error
                empty = Path(stack.enter_context(TemporaryDirectory()), "empty.db")
                engine = await stack.enter_async_context(open_engine(str(empty), random_seed=random_seed()))
            if context.command.name not in UNGATED:
                context.meta["renga.gate"] = await load_gate(engine.database, guild())
            if if_missing == "empty" and (advice := await _other_servers(engine)):
                context.meta["renga.missing"] = context.meta["renga.elsewhere"] = advice
            return await job(engine)

    try:
        return asyncio.run(run())
    except UserError as error:
        if advice := _shared("elsewhere"):
            raise UserError(advice if isinstance(error, NothingLearned) else f"{error}\n{advice}") from None
        if not isinstance(error, NothingLearned):
            raise
        where = f" --guild {guild()}" if guild() else ""
        raise UserError(
            f"Nothing has been learned yet; run `renga import FILE{where}`, or try `--as lecture`."
        ) from None


async def _other_servers(engine: "Engine") -> str:
    """Advice on `--guild`, if the chosen server has no text and others have."""
    from bot.engine.stats import by_channel, largest_servers

    if await by_channel(engine, scope()) or not (others := await largest_servers(engine, most=_MOST_SERVERS_NAMED)):
        return ""
    ways = [f"`--guild {one}` ({counted(size, 'message')})" for one, size in others.items()]
    chosen = f"Server {guild()}" if guild() else "The terminal's own server"
    return f"{chosen} has learned nothing. For another server in this database, add {series(ways, 'or')}."


def note_if_missing() -> None:
    """Say so if `with_engine` found no database, or only other servers' text."""
    if error := _shared("missing"):
        note(str(error))


def _show_upgrade(done: int, total: int) -> None:
    """Print whole lines, since a service's log shows no progress bar."""
    note(f"Upgrading the database: {done:,} of {total:,} messages. It is safe to stop, and goes on at the next start.")


def wants_json() -> bool:
    return bool(_shared("json"))


def gate() -> "Gate":
    """The server's gate, once `with_engine` has run. All that `emit` and `note` print after that passes it."""
    loaded: Gate = _shared("gate")
    return loaded


def emit(text: str, /, **fields: object) -> None:
    """One result: the text, or with `--json` the fields."""
    click.echo(json.dumps(_censored(fields), ensure_ascii=False) if wants_json() else _censored(text))


def note(text: str) -> None:
    click.echo(gate().censor_blocked(text) if _shared("gate") else text, err=True)


def _censored(value: object) -> object:
    if isinstance(value, dict):
        return {key: _censored(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_censored(one) for one in value]
    return gate().censor(value) if isinstance(value, str) and _shared("gate") else value
