"""The rule learner of the systems that cut their rules out of word-linked pairs."""

from chiasm.execution.workers import Workers
from chiasm.model.model import Examples
from chiasm.model.systems.system import LearnedGrammar, RuleSettings
from chiasm.search.features import Components, SearchGrammar


def extract_rules(examples: Examples, settings: RuleSettings, workers: Workers) -> LearnedGrammar:
    from chiasm.grammar.extract import extract_grammar

    found = extract_grammar(
        examples.source, examples.target, examples.links, settings.grammar, workers
    )
    grammar = SearchGrammar(
        found.table, found.feature_names, settings.max_span, orientations=found.orientations
    )
    return LearnedGrammar(
        Components((grammar,), distortion_limit=settings.distortion_limit), found.report
    )
