"""Haiku by search."""

from bot.errors import UserError
from bot.language.chain import EDGE
from bot.language.syllables import sure_count
from bot.language.tokens import join
from bot.language.writing import Brief, Draft


def write_haiku(brief: Brief, *, by_words: bool) -> Draft:
    chain, dead = brief.voice[0], set()

    def search(word: int, total: int) -> list[tuple[int, str]] | None:
        if total == 17:
            return []
        ways = [w for w in chain.after(None, word).words if w > EDGE] or list(chain.after(EDGE, EDGE).words)
        if not total and brief.seed:
            ways = [w for w in chain.spellings(brief.seed[0]) if chain.after(None, w).total]
        for way in brief.random.sample(ways, len(ways)):
            text = chain.word(way).text
            size = 1 if by_words else sure_count(text)
            if size and (way, total) not in dead and not any(total < end < total + size for end in (5, 12, 17)):
                dead.add((way, total))
                if (rest := search(way, total + size)) is not None:
                    return [((total >= 5) + (total >= 12), text), *rest]
        return None

    words = search(EDGE, 0) or []
    text = "\n".join(join([word for at, word in words if at == line]) for line in range(3))
    if not words or not brief.allows(text):
        raise UserError("I can't make a haiku of what I know yet.")
    return Draft(text)
