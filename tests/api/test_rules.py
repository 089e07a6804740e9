import json

from chiasm import Translator


def test_rules_come_with_their_links_however_the_gap_is_written(demo_model, cli):
    translator = Translator(demo_model)
    rules = list(translator.rules("turns X1 on"))
    assert (rules[0].source, rules[0].target) == (("turns", 1, "on"), ("macht", 1, "an"))
    assert {(0, 0), (2, 2)} <= set(rules[0].links)
    for gap in ("X1", "[X1]", "[X,1]", "[X]"):
        assert list(translator.rules(f"turns {gap} on")) == rules
        printed = cli("rules", demo_model, f"turns {gap} on", "--json").out.splitlines()
        links = [tuple(map(tuple, json.loads(line)["links"])) for line in printed]
        assert links == [rule.links for rule in rules]
