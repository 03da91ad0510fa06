"""SQLite has no statistics here, so a query can pick an index that makes it read a whole server."""

import pytest

from bot.engine.learn.batch import Arrival
from tests.support.messages import GUILD, message

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("sign", [1, -1], ids=["with IDs", "without IDs"])
async def test_a_new_edited_and_deleted_message_takes_no_more_steps_in_a_larger_server(engine, sign):
    async def steps_after_importing(numbers):
        old = [message("old rain", id=sign * number, sent=1_500_000_000 + number) for number in numbers]
        await engine.learner.learn(GUILD, old, origin=Arrival.FILE)
        steps, new = [], message("new rain")
        async with engine.database.transaction() as transaction:
            await transaction.connection.set_progress_handler(lambda: steps.append(1), 10)
        await engine.learner.learn(GUILD, [new])
        await engine.learner.learn(GUILD, [new._replace(text="newer rain", edited=1)])
        assert await engine.eraser.forget_message(GUILD, new.id) == 1
        return len(steps)

    small = await steps_after_importing(range(1, 10))
    assert await steps_after_importing(range(10, 2_000)) < 1.5 * small
