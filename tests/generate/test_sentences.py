from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from bot.engine.reply.reader import NothingLearned
from bot.engine.scope import LECTURE, ReplyScope
from bot.errors import UserError
from bot.markov import lecture
from bot.text.tokens import fold
from tests.support.messages import ANYWHERE, GUILD, teach, village_talk
from tests.support.statistics import chi_squared


async def sayings(engine, number, *arguments, scope=ANYWHERE, **options):
    return [(await engine.speaker.say(scope, *arguments, **options)).text for _ in range(number)]


def folded(text):
    return [fold(word) for word in text.split()]


async def test_an_empty_server_says_that_it_has_learned_nothing(engine):
    with pytest.raises(NothingLearned):
        await engine.speaker.say(ANYWHERE)


async def test_sentences_are_new_whole_and_made_of_learned_pairs(engine):
    talk = village_talk(300)
    await teach(engine, *talk)
    pairs = {pair for line in talk for pair in pairwise(["", *line.split(), ""])}
    said = await sayings(engine, 100)
    assert not set(said) & set(talk)
    assert all(first != second for first, second in pairwise(said))
    for text in said:
        assert len(text.split()) <= 17
        assert set(pairwise(["", *text.split(), ""])) <= pairs


async def test_a_sentence_names_the_two_messages_that_it_was_made_from(engine):
    texts = {message.id: message.text for message in await teach(engine, *village_talk(300))}
    for _ in range(30):
        speech = await engine.speaker.say(ANYWHERE)
        first, second = (texts[key] for key in speech.sources)
        assert any(
            first.startswith(speech.text[:at]) and second.endswith(speech.text[at:]) for at in range(len(speech.text))
        )


async def test_one_message_does_not_become_the_answer_to_everything(engine):
    await teach(engine, *village_talk(200), "hi you are all a bunch of smelly turnips in the snow")
    said = await sayings(engine, 12, question="hi")
    assert sum("bunch of" in text for text in said) <= 2


async def test_a_small_voice_does_not_circle_through_a_few_lines(engine):
    await teach(engine, *village_talk(50))
    assert len(set(await sayings(engine, 40))) >= 36


async def test_one_message_is_quoted_with_a_note(engine):
    await teach(engine, "lunch (maybe) later")
    speech = await engine.speaker.say(ANYWHERE)
    assert speech.text == "lunch (maybe) later"
    assert "quoting" in speech.note


async def test_three_messages_are_spliced_when_they_can_be(engine):
    talk = ["we like plums in the morning", "they sing in the rain all day", "nobody likes the rain much"]
    await teach(engine, *talk)
    assert not set(await sayings(engine, 20)) & set(talk)


async def test_the_limit_holds_in_a_cycle_with_a_rare_exit(engine):
    await teach(engine, "round and " * 200 + "out")
    assert all(
        0 < len(text.split()) <= 17 for text in await sayings(engine, 5) + await sayings(engine, 5, mode="plain")
    )


@pytest.mark.parametrize(("least", "most"), [(1, 1), (3, 3), (12, 14), (40, 50)])
async def test_lengths_are_as_asked(engine, least, most):
    await teach(engine, *village_talk(100))
    assert all(least <= len(text.split()) <= most for text in await sayings(engine, 5, least=least, most=most))


async def test_a_seed_in_any_case_lands_anywhere_in_the_sentence(engine):
    await teach(engine, *village_talk(200))
    said = [folded(text) for text in await sayings(engine, 30, (), "RIVER")]
    assert all("river" in words for words in said)
    assert len({words.index("river") for words in said}) > 2
    assert all("the old goat" in " ".join(folded(text)) for text in await sayings(engine, 10, (), "the Old goat"))


async def test_an_unknown_seed_is_refused_without_an_echo(engine):
    await teach(engine, "we like plums")
    assert "plums" in (await engine.speaker.say(ANYWHERE, (), "Plums")).text
    for seed in ("kiwi", "ripe kiwi"):
        with pytest.raises(UserError, match="haven't seen") as refusal:
            await engine.speaker.say(ANYWHERE, (), seed)
        assert "kiwi" not in str(refusal.value)


async def test_a_seed_cannot_dictate_a_sentence_from_known_words(engine):
    await teach(engine, "sam bakes bread", "the thief ran away", "it is late", "what a day")
    speech = await engine.speaker.say(ANYWHERE, (), "sam is a thief")
    assert "sam is" not in speech.text
    assert "side by side" in speech.note
    with pytest.raises(UserError, match="side by side"):
        await engine.speaker.say(ANYWHERE, (), "sam is a thief", mode="plain")


async def test_a_gap_is_neither_bridged_nor_taken_for_an_end(engine):
    await teach(engine, "please ask <@111> about the weather", *village_talk(30))
    assert not any("ask" in folded(text) for text in await sayings(engine, 60))


async def test_spam_does_not_take_over(engine):
    await teach(engine, *village_talk(200), *["Buy zorkmids by the river from the zorkmid king."] * 2000)
    assert sum("zorkmid" in text for text in await sayings(engine, 100)) <= 10


async def test_a_member_speaks_with_their_own_words(engine):
    await teach(engine, *village_talk(400))
    own = [line.replace("goat", "kraken") for line in village_talk(12, seed=5)]
    await teach(engine, *own, author_id=2, author="Bo")
    said = await sayings(engine, 30, await engine.voices.resolve(ANYWHERE, "bo"))
    assert set(" ".join(said).split()) <= set(" ".join(own).split())
    assert not set(said) & set(own)


async def test_a_members_favourite_words_are_those_that_the_others_use_less(engine):
    await teach(engine, *village_talk(400))
    await teach(
        engine, *(line.replace("goat", "kraken") for line in village_talk(60, seed=5)), author_id=2, author="Bo"
    )
    [bo] = await engine.voices.resolve(ANYWHERE, "bo")

    def favourites(reader):
        return [reader.corpus(style, place=0).favourite_words(Random(0)) for style in (bo, None)]

    own, servers = await engine.speaker.read(ANYWHERE, favourites)
    assert "kraken" in own
    assert "the" not in own
    assert not servers


async def test_a_blend_mixes_a_large_style_with_a_small_one(engine):
    await teach(engine, *village_talk(1000), author_id=0, author="village", book=True)
    await teach(
        engine, "my laser hums in the nebula", "we warp past the purple nebula tonight", author_id=2, author="Bo"
    )
    theirs = {"laser", "hums", "nebula", "warp", "purple", "tonight"}
    said = [
        set(folded(text)) for text in await sayings(engine, 30, await engine.voices.resolve(ANYWHERE, "village+bo"))
    ]
    assert sum(bool(words & theirs and words - theirs - {"my", "in", "the", "we", "past"}) for words in said) >= 27


async def test_an_answer_keeps_to_the_topic(engine):
    await teach(engine, *village_talk(400), "The telescope sleeps by the river.", "I found a telescope in the snow.")
    said = await sayings(engine, 10, question="so who has my telescope?")
    assert all("telescope" in text for text in said)


async def test_text_without_spaces_is_spliced_without_them(engine):
    talk = ["我今天想去公园散步。", "你今天想去图书馆看书吗？", "他明天想去公园跑步。"]
    await teach(engine, *talk)
    said = await sayings(engine, 10)
    assert set(said) - set(talk)
    assert all(" " not in text and text[-1] in "。？" for text in said)


async def test_words_stay_with_their_audience_and_their_server(engine):
    await teach(engine, "we love pears", "we love the velvet otter", channel=10)
    await teach(engine, "we love quiet mornings", channel=11)
    await teach(engine, "we love trains", guild=GUILD + 1, channel=11)
    await sayings(engine, 10)  # fills the cache with what everyone may not hear
    scope = ReplyScope(guild=GUILD, audience=frozenset({11}))
    for mode in ("best", "plain"):
        assert set(await sayings(engine, 10, scope=scope, mode=mode)) == {"we love quiet mornings"}
    with pytest.raises(UserError, match="haven't seen"):
        await engine.speaker.say(scope, (), "otter")


async def test_a_book_speaks_for_a_server_only_until_it_has_a_voice(engine):
    await teach(engine, "Beauty is a form of genius.", author_id=0, author="Wilde", book=True)
    assert [style.name for style in (await engine.speaker.say(ANYWHERE)).voice] == ["Wilde"]
    await teach(engine, "pizza is great")
    assert set(await sayings(engine, 5)) == {"pizza is great"}


async def test_plain_mode_draws_in_proportion_to_the_counts(engine):
    """Over spellings, channels, contexts and repeats. 16.27 is the 0.1% point for three degrees of freedom."""
    await teach(engine, *["the cat"] * 12, "see The, dog", *["THE dog"] * 3, "hit the")
    await teach(engine, *["oh the owl!"] * 2, "the Owl", channel=11)
    seen = Counter(await sayings(engine, 2000, (), "the", mode="plain", most=2))
    assert chi_squared(seen, {"the cat": 12, "the dog": 4, "the owl": 3, "the": 1}) < 16.27
    assert chi_squared(seen, {"the cat": 9, "the dog": 4, "the owl": 3, "the": 1}) > 16.27


async def test_the_lecture_style_follows_its_matrix_for_seventeen_words(engine):
    """24.32 is the 0.1% point for seven degrees of freedom."""
    said = [text.split() for text in await sayings(engine, 500, (LECTURE,), "sky")]
    assert {(words[0], len(words)) for words in said} == {("sky", 17)}
    seen = Counter(second for words in said for first, second in pairwise(words) if first == "down")
    row = dict(zip(lecture.WORDS, lecture.COUNTS[lecture.WORDS.index("down")], strict=True))
    assert chi_squared(seen, +Counter(row)) < 24.32


@pytest.mark.parametrize("seed", range(25))
async def test_any_scrap_of_text_gets_an_answer_that_holds_the_seed(engine, seed):
    random = Random(seed)
    words = ["a", "the", "Fig", "plum,", "rain.", "(so", "it)", "<@111>", "`x`", "🙂", "of", "żółw", "end!"]
    await teach(engine, *(" ".join(["owl", *random.choices(words, k=random.randrange(30))]) for _ in range(3)))
    assert "owl" in folded((await engine.speaker.say(ANYWHERE, (), "owl")).text)
    assert 0 < len((await engine.speaker.say(ANYWHERE)).text.split()) <= 17
