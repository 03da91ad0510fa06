import textwrap

import pytest

STORY = [
    "The heron stood in the shallows all that morning, and nobody in the village could remember having seen it "
    "move. Mr. Pike said that it was carved. His sister said that it was merely thinking.",
    "“Shall we ask it?”",
    "They went down together after lunch, carrying the second-best umbrella between them, and stood on the bank "
    "until the light began to fail. It did not look round.",
]


def gutenberg(body):
    return (
        "The Project Gutenberg eBook of Herons\n\nYou may copy it.\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK HERONS ***\n\nProduced by some kind people.\n\n"
        f"{body}\n\n*** END OF THE PROJECT GUTENBERG EBOOK HERONS ***\n\nThe licence goes on for a while.\n"
    )


def wrapped(width, between):
    return between.join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in STORY)


@pytest.mark.parametrize(
    "content",
    [wrapped(70, "\n\n"), wrapped(60, "\n"), wrapped(70, "\n\n").replace("\n", "\r\n"), "\n".join(STORY)],
    ids=["blank lines", "no blank lines", "CRLF", "unwrapped"],
)
def test_prose_is_joined_into_its_paragraphs(texts, content):
    assert texts("a.txt", "Chapter 1\n\n" + content) == STORY


@pytest.mark.parametrize(
    "lines",
    [
        ["lol", "anyone up for lunch at the new place on the corner", "Sure", "no way. really?", "BRB", "lol"],
        [f"we went to the pond and counted exactly {n} frogs in it" for n in range(30)],
        [f"We went to the pond and counted exactly {n} frogs in it." for n in range(30)],
    ],
)
def test_a_message_on_each_line_stays_apart(texts, lines):
    assert texts("a.txt", "\n".join(lines)) == lines


def test_a_book_loses_its_apparatus(texts):
    front = "HERONS\n\nBy Ann Marsh\n\nContents.\n\nThe Bank        1\nThe Reeds       9\n\nCHAPTER I. The bank\n\n"
    back = "\n\n* * * * *\n\nIt was _quite_ still--or so{1} they said.\n\n[Footnote 1: They were\nwrong.]\n\nTHE END"
    content = gutenberg(front + wrapped(70, "\n\n") + back)
    assert texts("a.txt", content) == [*STORY, "It was quite still—or so they said."]


@pytest.mark.parametrize("case", [str.upper, str])
def test_a_play_keeps_only_what_is_spoken(texts, case):
    pike, ann = case("Mr. Pike"), case("Ann")
    content = gutenberg(
        f"{pike}, a Miller\n\nFIRST ACT\n\nSCENE\n\nA bank, with reeds.\n\n[_Enter_ {ann}.]\n\n"
        + f"{pike}.  [_Rising_.]  Is it alive?\n\n{ann} (_drily_).  Mr. Heron is.  [Sits\ndown.]  Hush.\n\n" * 4
    )
    assert texts("a.txt", content) == ["Is it alive?", "Mr. Heron is. Hush."] * 4


def test_a_named_book_is_a_style_and_a_nameless_one_needs_a_place(save, read):
    path = save("a.txt", wrapped(70, "\n\n"))
    messages, summary = read(path, guild=5, author="Marsh")
    assert {(message.author, message.book, message.channel) for message in messages} == {("Marsh", True, 0)}
    assert summary.notes == ["The whole server can use the style Marsh."]
    assert "--channel" in read(path, guild=5)[1].problems[0]
    assert {(message.author, message.book) for message in read(path)[0]} == {("", False)}
