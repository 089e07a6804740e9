"""Words with an apostrophe inside: `isn't` is one token, and `l'image` and `dog's` are two."""

import re
from collections import Counter

from chiasm.text.tokenizer import JOINER

_INNER = (f"{JOINER}'{JOINER}", f"{JOINER}’{JOINER}")
_CLITICS = frozenset(["s", "re", "ve", "ll", "d", "m"])
#: What French, Italian and Catalan shorten before a vowel.
_ELIDED = re.compile(r"[cdjlmnst]|\w*qu|\w*ll|un|quest|nessun", re.IGNORECASE)
_VOWEL = re.compile("[aeiouàâéèêîô]", re.IGNORECASE)
_FEWEST_ELISIONS, _MOST_EXCEPTIONS = 10, 0.05
#: French changes these to another word before a vowel.
_NEVER_ELIDED = ("ce", "ma", "ta", "sa")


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


def is_contraction(before: str, after: str) -> bool:
    """Say whether an apostrophe between these letters is as in `isn't`, `dog's` or `l'image`."""
    return after in _CLITICS or after == "t" or _ELIDED.fullmatch(before) is not None


def with_plain_apostrophe(token: str) -> str:
    """Return the token as a model sees it, with `'` for `’`."""
    return token.replace("’", "'")


def opens_with_vowel(word: str) -> bool:
    return _VOWEL.match(word) is not None


def elisions_in(text: str) -> dict[str, str]:
    """Return the words that the text shortens before a vowel, as `le` to `l`, commonest first."""
    text = text.lower()
    short = Counter(re.findall(r"\b([^\W\d]+)['’](?=\w)", text))
    short_forms = [
        form for form, n in short.items() if n >= _FEWEST_ELISIONS and _ELIDED.fullmatch(form)
    ]
    found = []
    for form in short_forms:
        for word in (form + "e", form + "a"):
            following = re.findall(rf"\b{word} (\w)", text)
            before_vowels = sum(map(opens_with_vowel, following))
            if len(following) >= _FEWEST_ELISIONS and before_vowels <= _MOST_EXCEPTIONS * len(
                following
            ):
                found.append((-len(following), word, form))
    return {word: form for _, word, form in sorted(found) if word not in _NEVER_ELIDED}
