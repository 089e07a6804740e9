"""Words with an apostrophe inside: `isn't` is one token, and `l'image` and `dog's` are two."""

import re

from chiasm.text.tokenizer import JOINER

_INNER = (f"{JOINER}'{JOINER}", f"{JOINER}’{JOINER}")
_CLITICS = frozenset(["s", "re", "ve", "ll", "d", "m"])
#: What French, Italian and Catalan shorten before a vowel.
_ELIDED = re.compile(r"[cdjlmnst]|\w*qu|\w*ll|un|quest|nessun", re.IGNORECASE)


def join_apostrophes(tokens: list[str]) -> list[str]:
    """Return the tokens with each inner apostrophe made part of a word."""
    if _INNER[0] not in tokens and _INNER[1] not in tokens:
        return tokens
    joined: list[str] = []
    for token in tokens:
        if len(joined) < 2 or joined[-1] not in _INNER or not joined[-2][-1].isalpha():
            joined.append(token)
            continue
        before, mark = joined[-2], joined[-1].strip(JOINER)
        if token.lower() in _CLITICS:
            joined[-1] = JOINER + mark + token
        elif _ELIDED.fullmatch(before):
            joined[-2:] = before + mark + JOINER, token
        elif token.isalpha():
            joined[-2:] = [before + mark + token]
        else:
            joined.append(token)
    return joined


def with_plain_apostrophe(token: str) -> str:
    """Return the token as a model sees it, with `'` for `’`."""
    return token.replace("’", "'")
