"""The step of the upgrade that cuts stored Chinese, Japanese and Thai into words. Version 0.1 cut them by rule."""

from collections.abc import Mapping

from bot.engine.learn.count_writer import CountWriter
from bot.engine.learn.message_counts import MessageCounts
from bot.text.tokens import recut
from storage.model import counts
from storage.model.messages import StoredMessage


async def recut_page(writer: CountWriter, page: Mapping[int, StoredMessage]) -> dict[int, StoredMessage]:
    """The page as it is cut today, with words and tallies changed to match. Recount it in the same transaction."""
    changed = {id_: one._replace(text=text) for id_, one in page.items() if (text := recut(one.text)) != one.text}
    if changed:
        await writer.identify()
        await _add_words_and_tallies(writer, MessageCounts(changed.items()), 1)
        await _add_words_and_tallies(writer, MessageCounts((id_, page[id_]) for id_ in changed), -1)
    return {**page, **changed}


async def _add_words_and_tallies(writer: CountWriter, counted: MessageCounts, sign: int) -> None:
    word_ids = await writer.write_words(counted, sign)
    await writer.write_tallies(counted, sign)
    await counts.drop_zeros(writer.transaction, words=word_ids.tolist(), styles=[])
