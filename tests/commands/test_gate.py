"""No output of any command shows a blocked word or a leak. A new command fails here until it has a line to run."""

import asyncio
import json
import shlex
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.axes import Axes

from bot.chat.client import Renga
from bot.chat.replies import menus, slash
from bot.cli.main import renga
from bot.commands.framework.command import Option, command, commands_in, modules_of
from bot.commands.framework.context import Attachment, Reply
from bot.commands.framework.parser import parse
from bot.engine.engine import open_engine
from bot.engine.learn import learner
from bot.engine.privacy import blocked_words
from bot.engine.reply.gate import MASK, gate_for
from bot.errors import UserError
from tests.support.messages import teach, village_talk

BLOCKED = ["zebu", "velvet otter"]
LEAKS = ["quokka.com", "8675309"]
MARKERS = [*BLOCKED, *LEAKS]
TALK = [
    *["the zebu sleeps by the old pond", "the velvet otter sings in the rain"] * 9,
    *["the quokka.com waits on the roof", "the 555-8675309 counts stars"] * 9,
    *village_talk(30),
]
BOOK = ("zebu.txt", b"The zebu sleeps by the pond. It dreams of rain.")

IN_CHAT = {
    "say": [
        *["", "the", "zebu", "velvet", "the mode:plain", "velvet order:2", "as:twin", "as:zebu", "as:quokka.com"],
        "velvet sentences:3",
    ],
    "talk": ["zebu quokka.com", "zebu quokka.com velvet", "twin zebu"],
    "haiku": ["", "velvet", "as:zebu form:words"],
    "quiz": ["", "voice", "scores"],
    "letters": ["zeb", "velvet ott", "quokka mode:paper"],
    "next": ["the", "velvet", "the as:zebu", "zebu"],
    "style": ["", "zebu", "twin", "quokka.com"],
    "game": ["", "as:zebu"],
    "stats": [""],
    "help": ["", "zebu"],
    "privacy": [""],
    "mydata": [""],
    "optout": [""],
    "optin": [""],
    "listen": ["", "zebu"],
    "unlisten": ["zebu"],
    "train": ["", "status", "zebu"],
    "import": ["", "as:zebu", "channel:all"],
    "forget": ["zebu", "twin", "quokka.com", '"velvet otter"', '"zebu"', "everything", ""],
    "ignore": ["zebu", "twin", "quokka.com", ""],
    "unignore": ["zebu"],
    "block": ["zebu"],
    "unblock": ["quokka.com"],
    "settings": ["", "prefix quokka.com", "chatter zebu"],
}
IN_MENUS = {"Haiku about this", "Imitate", "Forget this", "Where is this from?"}
"""Each is run on every member, or on a message that holds a marker and on several of the bot's own."""
IN_TERMINAL = {
    "say": ["-n 30", "-n 9 --plain the", "-n 9 --order 2 the", "--as twin", "--sentences 3"],
    "talk": ["zebu quokka.com velvet --png out.png"],
    "haiku": ["-n 5", "--as zebu --png out.png"],
    "letters": ["zeb --length 3000", "--paper --length 3000"],
    "next": ["the --png out.png --as zebu", "velvet"],
    "matrix": [
        "--npz out.npz --png out.png",
        "--top 25",
        "--order 2 --npz out.npz",
        "--letters --order 3 --npz out.npz",
    ],
    "ngrams": ["1 --top 999 --png out.png", "2 --top 999", "4 --letters --top 9999"],
    "style": ["", "zebu", "twin"],
    "stats": [""],
    "check": [""],
    "backup": ["copy.db"],
    "import": ["zebu.txt --author zebu", "zebu.pdf"],
    "chat": [""],
    "forget": ["--author zebu -y"],
}
NOT_RUN_IN_TERMINAL = {
    "run": "it is the bot, whose commands are run above",
    "doctor": "it reads no learned text or names",
    "copy-to": "it reads no learned text or names",
    "syllables": "it reads only what the operator types",
}


def markers_in(texts):
    shown = " ".join(" ".join(texts).lower().replace("␣", " ").replace("\\", "").split())
    return [marker for marker in MARKERS if marker in shown]


def parts_of(message):
    files = [f"{file.name} {file.description} {file.data.decode(errors='ignore')}" for file in message.attachments]
    return [message.text, *message.buttons, *files]


@pytest.fixture
def drawn(monkeypatch):
    """Every text that is drawn in a picture."""
    texts, write = [], Axes.text
    monkeypatch.setattr(Axes, "text", lambda *given, **look: texts.append(given[3]) or write(*given, **look))
    return texts


async def teach_markers(engine, monkeypatch, guild, ids, channel=0):
    """Markers in words, names and usernames, stored as a release that knew fewer leaks would have stored them."""
    names = [("zebu", "zebu_1"), ("quokka.com", "q"), ("twin", "zebu_2"), ("twin", "velvet.otter")]
    with monkeypatch.context() as patch:
        patch.setattr(learner, "clean", str)
        for member, (name, handle) in zip(ids, names, strict=True):
            await teach(engine, *TALK, guild=guild, channel=channel, author_id=member, author=name, handle=handle)
    for entry in BLOCKED:
        await blocked_words.block(engine, guild, entry)


def test_every_command_has_a_way_to_be_run_here():
    assert set(IN_CHAT) == set(commands_in([*modules_of("bot.commands"), *modules_of("bot.chat.cogs")]))
    assert set(menus.menus_in(modules_of("bot.chat.cogs"))) == IN_MENUS
    assert {*IN_TERMINAL, *NOT_RUN_IN_TERMINAL} == set(renga.list_commands(None))


@pytest.mark.sqlite_only
async def test_no_command_in_discord_shows_a_marker(standin, client, guild, general, engine, monkeypatch, drawn):
    authors = [guild.add_member(f"author{number}").id for number in range(4)]
    await teach_markers(engine, monkeypatch, guild.id, authors, general.id)
    guild.owner.edit(nick="zebu")
    shown = []
    posted = [general.post(guild.members[member], text) for member in authors for text in (TALK[0], TALK[1], TALK[18])]
    said = [await general.ask(guild.owner, line) for line in ("!say", "!haiku", "!say the", "!help")]
    for line in (f"!say <@{authors[0]}>", f"!talk <@{authors[0]}> <@{authors[1]}>"):
        shown += parts_of(await (await general.ask(guild.owner, line)).click(guild.owner, "Card"))
    for name, menu in menus.menus_in(modules_of("bot.chat.cogs")).items():
        for target in [*posted, *said] if menu.on == "message" else guild.members.values():
            shown += parts_of(await general.right_click(guild.owner, name, target))
    for name, one in client.catalogue.items():
        files = [BOOK] if any(option.file for option in one.options) else []
        for line in IN_CHAT[name]:
            shown += parts_of(await general.ask(guild.owner, f"!{name} {line}", files=dict(files)))
            given = parse(one, line, files)
            options = {option.name: given[option.parameter] for option in one.options if option.parameter in given}
            shown += parts_of(await general.slash(guild.owner, name, **options))
        for option in (option for option in one.options if option.suggest):
            for typed in ("", "t", "zebu+"):
                shown.append(str(await general.autocomplete(guild.owner, name, **{option.name: typed})))

    board = await general.slash(guild.owner, "game")
    while board.buttons:
        board = await board.click(guild.owner, board.buttons[0])
        shown += parts_of(board)
    await general.slash(guild.owner, "settings", name="spotting", value="on")
    for animal in ("zebu", "rabbit"):
        general.post(guild.owner, f"the {animal} is here to sit by the old green pond and look at the moon")
    await general.next_reply("that was a haiku")
    await general.ask(guild.owner, f"{guild.me.mention} what about the zebu?")

    shown += [part for reply in [*general.replies, *guild.owner.dm.replies] for part in parts_of(reply)]
    own_data = "This is all that I hold of yours"
    assert any(own_data in text for text in shown)
    assert drawn
    assert not markers_in([*shown, *drawn])
    assert "went wrong" not in " ".join(shown)


@pytest.mark.sqlite_only
def test_no_command_in_the_terminal_shows_a_marker(address, monkeypatch, tmp_path, drawn):
    async def prepare():
        async with open_engine(address) as engine:
            await teach_markers(engine, monkeypatch, 0, range(10**17, 10**17 + 4))

    asyncio.run(prepare())
    monkeypatch.chdir(tmp_path)
    (tmp_path / BOOK[0]).write_bytes(BOOK[1])
    asking = {"game", "quiz", "optout", "forget"}  # these read the next line
    usable = commands_in(modules_of("bot.commands")).keys() - asking
    typed = "".join(f"!{name} {line}\n" for name in sorted(usable) for line in IN_CHAT[name]) + "!game\n" + "1\n" * 17
    typed = "!quiz\n1\n!quiz voice\n1\n!quiz scores\n" + typed
    shown = []
    for name, lines in IN_TERMINAL.items():
        for line in (f"{name} {line} {form}" for line in lines for form in ("--json", "")):
            ran = CliRunner().invoke(renga, shlex.split(line), typed, {"RENGA_DATABASE": address}, False)
            assert ran.output, line
            shown += [ran.output, *cells_in(line, ran.stdout)]
    assert drawn
    assert not markers_in([*shown, *drawn])


def cells_in(line, output):
    """A matrix's rows, each read together with every column that it leads to."""
    if not (line.startswith("matrix") and "--json" in line):
        return []
    gap, saved = "" if "--letters" in line else " ", np.load("out.npz")
    printed = [(row["context"], way) for row in map(json.loads, output.splitlines()) for way in row["next"]]
    words, rows = saved["vocabulary"], np.repeat(saved["contexts"], np.diff(saved["indptr"]), axis=0)
    kept = [(*words[row], words[column]) for row, column in zip(rows, saved["indices"], strict=True)]
    return [f"{gap.join(cell)} ;" for cell in printed + kept]


@pytest.mark.sqlite_only
async def test_a_command_that_forgets_the_gate_cannot_leak(standin, guild, sam, engine):
    text = "the zebu and the Velvet  Otter are at https://quokka.com or 555-8675309"

    async def suggest(context, typed):
        return {text: "plain", "plain": text, "fine": "fine"}

    @command("careless", Option("how", "How to leak", positional=True, suggest=suggest))
    async def careless(context, how=""):
        if how == "error":
            raise UserError(text)
        if how == "question":
            await context.choose(text, text)
        return Reply(text, note=text, files=[Attachment("zebu.txt", text.encode(), text)], private=how == "private")

    client = Renga(engine)
    client.tree.add_command(slash.as_slash_command(client, careless))
    await standin.connect(client)
    for entry in BLOCKED:
        await blocked_words.block(engine, guild.id, entry)
    general = guild.add_channel("general")
    for how in ("reply", "private", "error", "question"):
        answer = await general.slash(sam, "careless", how=how)
        assert answer.text.startswith(f"the {MASK} and the {MASK} are at {MASK} or {MASK}")
        assert not markers_in(parts_of(answer))
    assert await general.autocomplete(sam, "careless", how="") == {"fine": "fine"}


@pytest.mark.sqlite_only
async def test_blocking_everyday_words_leaves_the_bot_usable(guild, general, sam, engine):
    general.post(sam, "plums are ripe")
    before = [(await general.ask(sam, line)).text for line in ("!help", "!privacy", "!optout")]
    for word in ("the", "erase", "again", "train", "plums"):
        await blocked_words.block(engine, guild.id, word)
    assert [(await general.ask(sam, line)).text for line in ("!help", "!privacy", "!optout")] == before
    assert (await general.ask(sam, "!say as:lecture")).buttons == ["Again", "Card"]
    listening = (await general.ask(guild.owner, "!listen")).text
    assert general.mention in listening
    assert "`!train`" in listening
    assert b"plums" in (await general.slash(guild.owner, "block")).files["blocklist.txt"]
    assert b"plums are ripe" in (await general.slash(sam, "mydata")).files["renga-data-1.txt"]


def test_censoring_removes_every_marker_and_keeps_the_rest():
    gate, random = gate_for(dict.fromkeys(BLOCKED, True)), Random(1)
    bad = ["zebu", "“Zebus”,", "velvet otter", "https://quokka.com/x", "555 867 5309"]
    good = ["rain", "on", "<#123456789012345678>", "1,234,567", "(12%)", "`!say`"]
    for _ in range(300):
        parts = random.choices(bad + good, k=random.randint(1, 12))
        censored = gate.censor(" and ".join(parts))
        assert not markers_in([censored])
        assert "5309" not in censored
        assert [word for word in censored.split() if word in good] == [part for part in parts if part in good]
