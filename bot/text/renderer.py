"""Prepares generated text for posting: balances brackets and quotes, checks for leaks, and escapes Discord markup."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.text.secrets.leaks import hide_spread_leaks, leaks
from bot.text.tokens import CUSTOM_EMOJI, EMOTICON, GAP

_OPENER_OF = dict(zip(")]}»」』）】》〉", "([{«「『（【《〈", strict=True))
_ANY_MARK = re.compile(r"""[][(){}"“”„‘«»*_~「」『』（）【】《》〈〉]|['’](?:(?<!\w.)|(?!\w))""")
_MARK = re.compile(
    rf"""{CUSTOM_EMOJI} | (?<!\S){EMOTICON}(?=[.,!?]*+(?!\S)) | (?<=[^\W\d]|[.!?])[:;]-?[()](?!\S)
      | (?<=[^\W_])(?:['’*]|_++)(?=[^\W_]) | (?<!\w)['‘’](?=(?i:tis|twas|em|cause|til|bout|n|\d\ds?)\b)
      | (?P<mark>[][(){{}}"“”„'‘’«»「」『』（）【】《》〈〉]|\*++|_++|~~++)""",
    re.VERBOSE,
)
_SPECIAL = re.compile(
    rf"(?P<kept>{CUSTOM_EMOJI}|(?<=[^\W_])_(?=[^\W_]))|[\\`|*_~\[]|(?<=\])\("
    r"|(?P<live>@(?=\S)|<(?=[@#/]|\w{1,20}:)|:(?=//)|(?i:discord(?:app)?)(?=\.\w))"
)
_BLOCK_MARKER = re.compile(r"^([^\S\n]*+[*_~]*+)(?:(?=[#>]|[-+](?:\s|#|$))|(\d++)(?=[.)]\s))", re.MULTILINE)
_CUSTOM_EMOJI = re.compile(CUSTOM_EMOJI)
_ONLY_WORDS = re.compile(r"(?:[A-Za-z'’,]++[.!?:;]*+(?:\s|\Z))*+")
_EMPHASIS = re.compile(r"(?!(?<=\d)\*\d)[*~\\]|__|\b_|_\b")
_ZERO_WIDTH_SPACE = "\u200b"

_Span = tuple[int, int]


def balance(tokens: Sequence[str]) -> list[str]:
    """The same tokens without their unmatched brackets, quotes and emphasis. A token may come back empty."""
    text = " ".join(tokens)
    if not _ANY_MARK.search(text):
        return list(tokens)
    characters = list(text)
    for start, end in _pair_marks(text)[1]:
        characters[start:end] = [""] * (end - start)
    balanced, start = [], 0
    for token in tokens:
        balanced.append("".join(characters[start : start + len(token)]))
        start += len(token) + 1
    return balanced


def _pair_marks(text: str) -> tuple[list[_Span], list[_Span]]:
    """Where the marks with a partner stand, and where those without one do. Apostrophes and faces are neither."""
    paired: list[_Span] = []
    unmatched: list[_Span] = []
    opened: list[tuple[str, _Span]] = []
    waiting: Counter[str] = Counter()
    for found in _MARK.finditer(text):
        if not found["mark"]:
            continue
        start, end = span = found.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        kind, opens, closes = _role(found[0], before, after)
        if closes and waiting[kind]:
            while True:
                other, other_span = opened.pop()
                waiting[other] -= 1
                if other == kind:
                    break
                unmatched.append(other_span)
            paired += other_span, span
        elif opens:
            opened.append((kind, span))
            waiting[kind] += 1
        elif not _is_text(kind, before, after):
            unmatched.append(span)
    return paired, unmatched + [span for _, span in opened]


def _role(mark: str, before: str, after: str) -> tuple[str, bool, bool]:
    """The kind of pair that a mark belongs to, whether it can open one, and whether it can close one."""
    if mark in _OPENER_OF:
        return _OPENER_OF[mark], False, True
    if mark in _OPENER_OF.values():
        return mark, True, False
    kind = '"' if mark in "“”„" else "'" if mark in "‘’" else mark
    if mark in "„“" and not after.isspace():
        return kind, True, mark == "“" and not before.isspace() and not after.isalnum()
    opens = not after.isspace() and not before.isalnum() and mark not in "”’" and before not in ".,!?"
    closes = not before.isspace() and (mark == "”" or not after.isalnum())
    return kind, opens, closes


def _is_text(kind: str, before: str, after: str) -> bool:
    """Whether a mark with no partner is still meant: the apostrophe of `dogs'` or `goin'`, the star of `2 * 3`."""
    return before in "sSnNo" if kind == "'" else kind == "*" and before == after == " "


def is_safe(text: str) -> bool:
    """Whether finished output is free of links, addresses, phone numbers, secrets and mentions, however they arose."""
    return GAP not in text and is_safe_stored(text)


def is_safe_stored(text: str) -> bool:
    """The same for a stored sentence or message, in which a GAP is allowed."""
    if text.isalpha():  # every leak has a digit, a mark or a second word
        return True
    if _ONLY_WORDS.fullmatch(text):
        return hide_spread_leaks(text) == text
    if "<" in text:
        text = _CUSTOM_EMOJI.sub(" :) ", text)
    shown = _EMPHASIS.sub("", text) if _ANY_MARK.search(text) or "\\" in text else text
    if hide_spread_leaks(text) != text or (shown != text and hide_spread_leaks(shown) != shown):
        return False
    return not any(leaks(word) for word in {*text.split(), *shown.split()} if not word.isalpha())


def without_emphasis(text: str) -> str:
    """The text without the paired marks that Discord would show as bold, italics or a line through it."""
    marks = _emphasis_marks(text)
    return "".join(character for at, character in enumerate(text) if at not in marks)


def _emphasis_marks(text: str) -> set[int]:
    return {i for span in _pair_marks(text)[0] for i in range(*span) if text[i] in "*_~"}


def escape(text: str) -> str:
    """Text that Discord shows as it stands and that pings nobody. Custom emoji and paired emphasis still render."""
    paired = _emphasis_marks(text)

    def defuse(found: re.Match[str]) -> str:
        if found["kept"] or found.start() in paired:
            return found[0]
        return found[0] + _ZERO_WIDTH_SPACE if found["live"] else "\\" + found[0]

    return _BLOCK_MARKER.sub(r"\1\2\\", _SPECIAL.sub(defuse, text))
