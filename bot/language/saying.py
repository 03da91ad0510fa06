"""Sentences: walks of order 2, backing off to order 1."""

from bot.errors import UserError
from bot.language.chain import EDGE
from bot.language.rendering import balance
from bot.language.tokens import join
from bot.language.writing import Brief, Draft


def write_sentence(brief: Brief, *, least: int, most: int) -> Draft:
    chain, random = brief.voice[0], brief.random
    for _ in range(200):
        walk = [EDGE, EDGE]
        for folded in brief.seed:
            walk.append(random.choice([w for w in chain.spellings(folded) if chain.after(None, w).total]))
        while len(walk) - 2 < most:
            row = chain.after(walk[-2], walk[-1])
            row = row if row.total else chain.after(None, walk[-1])
            if not row.total or (word := row.words[row.draw(random)]) <= EDGE:
                break
            walk.append(word)
        text = join(balance([chain.word(word).text for word in walk[2:]]))
        if len(walk) - 2 >= least and brief.allows(text):
            return Draft(text)
    raise UserError("I couldn't make a sentence like that. Try another seed.")
