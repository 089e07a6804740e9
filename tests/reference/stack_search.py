"""Exhaustive phrase-based translation: every order of every segmentation, scored from scratch."""

from chiasm.search.reordering import ORIENTATION_FEATURES
from reference.chart_search import total, word_features

NO_ORIENTATIONS = (0,) * 6


def phrases(problem, start, end):
    """(target, features, orientation log-probabilities) for each translation of a span."""
    found = [
        (
            rule.target,
            dict(zip(names, rule.features, strict=True)),
            problem.orientations(number, rule),
        )
        for number, (rules, names, max_span) in enumerate(problem.grammars)
        for rule in rules
        if rule.source == tuple(problem.source[start:end]) and end - start <= max_span
    ]
    if end - start == 1 and (problem.copy_any_word or not found):
        found.append((problem.copies[start], {"copied": 1}, ()))
    return found


def reordering(last_span, last_values, span, values):
    kind = 0 if span[0] == last_span[1] else 1 if span[1] == last_span[0] else 2
    return {
        "distortion": -abs(span[0] - last_span[1]),
        ORIENTATION_FEATURES[kind]: (values or NO_ORIENTATIONS)[kind],
        ORIENTATION_FEATURES[3 + kind]: (last_values or NO_ORIENTATIONS)[3 + kind],
    }


def derivations(problem):
    """Every derivation within the distortion limit, as (target words, features)."""
    limit, length = problem.distortion_limit, len(problem.source)

    def extend(free, last_span, last_values, words, features):
        if not free:
            yield words, total(features, word_features(problem, words))
        for start in free:
            for end in range(start + 1, length + 1):
                jumps = abs(start - last_span[1]), end - min(free) if start > min(free) else 0
                if not free.issuperset(range(start, end)) or max(jumps) > limit:
                    continue
                for target, own, values in phrases(problem, start, end):
                    moved = reordering(last_span, last_values, (start, end), values)
                    counts = {"rules": 1, "span": problem.span_value[start, end]}
                    rest, scored = (
                        free - set(range(start, end)),
                        total(features, own, moved, counts),
                    )
                    yield from extend(rest, (start, end), values, (*words, *target), scored)

    return list(extend(set(range(length)), (0, 0), (), (), {}))
