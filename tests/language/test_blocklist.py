import pytest

from bot.language.blocklist import Blocklist, normalise

BLOCKLIST = Blocklist(["otter", "Velvet Pony", "don", "crème", "笨蛋", "バカ", "кот", "🍆", "c++", "कम", "..."])


@pytest.mark.parametrize(
    "text",
    [
        "an OTTER!",
        "otters",
        "the otter’s",
        "sea-otter",
        "ot\u200bter",
        "ot**ter**",
        "öttér",
        "ｏｔｔｅｒ",
        "𝐎𝐭𝐭𝐞𝐫",
        "оttеr",
        "ᴏᴛᴛᴇʀ",
        "🅾🆃🆃🅴🆁",
        "DΟΝ",
        "velvet,\nponies",
        "creme",
        "你是笨蛋吗",
        "这otter好",
        "ﾊﾞｶだ",
        "КОТ",
        "look🍆",
        "C++",
    ],
)
def test_an_entry_is_caught_however_it_is_written(text):
    assert BLOCKLIST.blocks(text)


@pytest.mark.parametrize(
    "text", ["a hotter potter", "velvet and pony", "don't", "ハカ", "который", "c", "कमी", "...", "", "鸡蛋"]
)
def test_words_that_only_contain_an_entry_pass(text):
    assert not BLOCKLIST.blocks(text)


def test_slurs_are_blocked_by_default_but_not_swearing_or_innocent_words():
    assert Blocklist().blocks("you Retards")
    assert not Blocklist().blocks("damn, a raccoon in Japan sniggers at spices and fire retardant from Pakistan")


def test_allowing_lifts_one_default():
    blocklist = Blocklist(allowed=["DYKE"])
    assert not blocklist.blocks("the dykes held")
    assert blocklist.blocks("retard")


def test_spellings_of_an_entry_are_stored_alike_and_readably():
    assert {normalise(entry) for entry in [" Velvet  PONY!", "vélvеt-pony"]} == {"velvet pony"}
    assert [normalise(entry) for entry in ["Привет", "笨蛋", "?!"]] == ["привет", "笨蛋", ""]
