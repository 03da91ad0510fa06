from bot.engine.learn.batch import Outcome
from bot.engine.learn.preview import preview
from bot.engine.message import seconds_of
from tests.support.messages import GUILD, batches, teach


async def test_a_message_without_an_id_is_matched_to_what_was_learned_from_discord(engine):
    [posted] = await teach(engine, "we like plums")
    copy = posted._replace(id=-1, sent=seconds_of(posted.id))
    new = []
    outcomes = await preview(engine.database, GUILD, batches([copy], 1), oldest=0, on_new=lambda *one: new.append(one))
    assert (outcomes, new) == ({Outcome.KNOWN: 1}, [])
