"""Model 4's noisy channel, scored from nothing, and the changes of Germann et al. (2001).

A translation is a list of cepts: (a target word or None for NULL, its source positions).
"""

import math

from chiasm.search.greedy.word_changes import PAIRED_RULES, WINDOW
from reference.backoff import sentence_log10
from reference.fertility import factors


class Channel:
    def __init__(self, rules, tables, ngrams, source):
        """`rules[f][e]` is ln t(f | e). `rules[None]` has the words that may be inserted."""
        self.rules, self.tables, self.ngrams, self.source = rules, tables, ngrams, source

    def features(self, cepts):
        """None if the model cannot make this translation."""
        words, links, lexical = [], [0] * len(self.source), 0.0
        for word, positions in cepts:
            words += [] if word is None else [word]
            for j in positions:
                links[j] = 0 if word is None else len(words)
                lexical += self.rules[self.source[j]].get(word, -math.inf)
        found = factors(self.tables, 4, words, self.source, links)
        is_shared_null = any(word is None and len(positions) > 1 for word, positions in cepts)
        if lexical == -math.inf or found["null"] == 0 or is_shared_null:
            return None
        return {
            "words": len(words),
            "lm": sentence_log10(self.ngrams, words) * math.log(10),
            "p_source_given_target": lexical,
            "fertility": math.log(found["fertilities"]),
            "distortion": math.log(found["heads"] * found["tails"]),
            "null": math.log(found["null"]),
        }

    def _versions(self, cept, limit=None):
        words = list(self.rules[self.source[cept[1][0]] if cept[1] else None])
        return [(word, cept[1]) for word in words[:limit]]

    def _drafts(self, run, may_insert):
        inserted = self._versions((None, ())) if may_insert else []
        if len(run) == 0:
            yield from ([new] for new in inserted)
        if len(run) == 1:
            yield from ([new] for new in self._versions(run[0]))
            yield from ([a, b] for a in inserted for b in self._versions(run[0], PAIRED_RULES))
            if not run[0][1]:
                yield []
        if len(run) == 2:
            ones, others = (self._versions(cept, PAIRED_RULES) for cept in run)
            yield from ([one, other] for one in ones for other in others)
        for left in range(1, len(run)):
            yield from (run[r:] + run[left:r] + run[:left] for r in range(left, len(run)))
        if len(run) > 1 and run[0][1] and run[-1][1]:
            for joined in self._versions((None, tuple(sorted(run[0][1] + run[-1][1])))):
                yield from ([joined, *run[1:-1]], [*run[1:-1], joined])

    def neighbours(self, cepts):
        for first in range(len(cepts) + 1):
            for end in range(first, min(first + WINDOW, len(cepts)) + 1):
                for draft in self._drafts(cepts[first:end], len(cepts) < 2 * len(self.source)):
                    yield cepts[:first] + draft + cepts[end:]
