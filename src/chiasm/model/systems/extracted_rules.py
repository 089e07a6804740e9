"""The rule learner of the systems that cut their rules out of word-linked pairs."""

from chiasm.execution.workers import Workers
from chiasm.model.model import Examples
from chiasm.model.systems.system import LearnedGrammar, RuleSettings
from chiasm.search.features import Components, SearchGrammar


def extract_rules(examples: Examples, settings: RuleSettings, workers: Workers) -> LearnedGrammar:
    from chiasm.grammar.extract import extract_grammar

    preset = settings.preset
    assert preset.grammar is not None
    found = extract_grammar(
        examples.source, examples.target, examples.links, preset.grammar, workers
    )
    grammar = SearchGrammar(
        found.table, found.feature_names, preset.max_span, orientations=found.orientations
    )
    return LearnedGrammar(
        Components((grammar,), distortion_limit=preset.distortion_limit), found.report
    )
