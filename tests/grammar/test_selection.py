import random

import numpy as np

from chiasm.grammar.build import Rule, build_table, iter_rules, rule_at
from chiasm.grammar.selection import select_rules, source_sums, target_sums


def test_sums_and_selections_agree_with_reading_each_rule():
    rng = random.Random(0)

    def side():
        return tuple(rng.choices([-1, 3, 4, 5, 6], k=rng.randint(1, 4)))

    table = build_table([Rule(side(), side(), [n]) for n in range(200)], 1)
    rules, values = [rule_at(table, n) for n in range(200)], np.arange(7) ** 3
    for sums, sides in ((source_sums, 0), (target_sums, 1)):
        expected = [sum(values[s] for s in rule[sides] if s >= 0) for rule in rules]
        assert sums(table, values).tolist() == expected
    kept = np.array([rng.random() < 0.5 for _ in rules])
    left = iter_rules(select_rules(table, kept))
    assert sorted(left) == sorted(rule for rule, keep in zip(rules, kept, strict=True) if keep)
