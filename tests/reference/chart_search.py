"""Exhaustive hierarchical translation: every derivation is built, then scored from scratch."""

import math
from collections import Counter
from functools import cache
from itertools import product

from chiasm.grammar.table import GAP
from chiasm.text.corpus import UNKNOWN_WORD
from reference.backoff import sentence_log10


def matches(pattern, words, start, end):
    """Each way to lay a source side over words[start:end], as the spans of its gaps."""
    if not pattern or start == end:
        if not pattern and start == end:
            yield ()
    elif pattern[0] == GAP:
        for middle in range(start + 1, end + 1):
            for rest in matches(pattern[1:], words, middle, end):
                yield ((start, middle), *rest)
    elif pattern[0] == words[start]:
        yield from matches(pattern[1:], words, start + 1, end)


def word_features(problem, words):
    features = Counter(words=len(words))
    for number, (name, ngrams, classes) in enumerate(problem.language_models):
        size = ngrams.order_starts[1]
        mapped = (
            [classes[w] if w < len(classes) else UNKNOWN_WORD for w in words] if classes else words
        )
        known = [word if word < size else UNKNOWN_WORD for word in mapped]
        features[name] = sentence_log10(ngrams, known) * math.log(10)
        if number == 0:
            features["lm_unknown"] = known.count(UNKNOWN_WORD)
    return features


def total(*counters):
    result = Counter()
    for counter in counters:
        result.update(counter)
    return result


def derivations(problem):
    """Every derivation of the sentence, as (target words, features)."""
    source = problem.source

    def applications(start, end):
        for rules, names, max_span in problem.grammars:
            for rule in rules if end - start <= max_span else ():
                for gaps in matches(rule.source, source, start, end):
                    yield rule.target, dict(zip(names, rule.features, strict=True)), gaps

    @cache
    def x(start, end):
        found = list(applications(start, end))
        if end - start == 1 and (problem.copy_any_word or not found):
            found.append((problem.copies[start], {"copied": 1}, ()))
        results = []
        for target, features, gaps in found:
            own = total(features, {"rules": 1, "span": problem.span_value[start, end]})
            for parts in product(*(x(*gap) for gap in gaps)):
                words = [w for s in target for w in ((s,) if s >= 0 else parts[-s - 1][0])]
                results.append((tuple(words), total(own, *(part[1] for part in parts))))
        return results

    @cache
    def s(end):
        if end == 0:
            return [((), {})]
        return [
            (left[0] + right[0], total(left[1], right[1], {"glue": int(middle > 0)}))
            for middle in range(end)
            for left, right in product(s(middle), x(middle, end))
        ]

    return [(w, total(features, word_features(problem, w))) for w, features in s(len(source))]


def best_scores(scored, weights):
    """The best score of each distinct string."""
    best = {}
    for words, features in scored:
        score = sum(weights[name] * value for name, value in features.items())
        best[words] = max(score, best.get(words, -math.inf))
    return best
