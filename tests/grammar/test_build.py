import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chiasm.grammar.build import Rule, build_table, iter_rules, rule_at, source_of
from chiasm.grammar.table import GAP, NO_NODE, ROOT, child

sources = st.lists(st.sampled_from([GAP, 0, 3, 4, 70_000]), max_size=8).map(tuple)
numbers = st.integers(-40, 40).map(lambda quarters: quarters / 4)
positions = st.tuples(st.integers(0, 3), st.integers(0, 3))
rules = st.builds(
    Rule,
    source=sources,
    target=st.lists(st.integers(-2, 6), max_size=12).map(tuple),
    features=st.tuples(numbers, numbers),
    links=st.sets(positions, max_size=3).map(lambda links: tuple(sorted(links))),
    count=numbers,
    example=st.integers(-1, 9),
)
grammars = st.lists(rules, max_size=12).map(lambda some: some + some[:2])


@given(grammars)
def test_rules_come_back_with_repeats_and_in_their_order_within_a_source(grammar):
    assert list(iter_rules(build_table(grammar, 2))) == sorted(grammar, key=lambda r: r.source)


@given(grammars, sources)
def test_rules_of_one_source_side(grammar, other):
    table = build_table(grammar, 2)
    for source in [other, *(rule.source for rule in grammar)]:
        assert list(iter_rules(table, source)) == [r for r in grammar if r.source == source]


@given(grammars)
def test_rules_by_index_are_in_breadth_first_order(grammar):
    table = build_table(grammar, 2)
    expected = sorted(grammar, key=lambda rule: (len(rule.source), rule.source))
    assert [rule_at(table, index) for index in range(len(grammar))] == expected


@given(grammars)
def test_the_kernel_walks_to_each_rule(grammar):
    table = build_table(grammar, 2)
    assert child(table, ROOT, 5) == NO_NODE
    for index in range(len(grammar)):
        node = ROOT
        for symbol in source_of(table, index):
            node = child(table, node, symbol)
        assert table.nodes[node]["first_rule"] <= index < table.nodes[node + 1]["first_rule"]


def test_rules_without_features():
    table = build_table([Rule((3,), (4,), ())], 0)
    assert list(iter_rules(table)) == [Rule((3,), (4,), ())]
    assert table.features.dtype == np.float32
