"""All that a `LineDecoder` is made from. Rule sources and rerankers take what they need of it."""

from dataclasses import dataclass, field, replace
from numbers import Integral

from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.model.model import Model
from chiasm.model.settings import MAX_POP_LIMIT
from chiasm.model.systems import require
from chiasm.model.systems.system import Capability
from chiasm.text.glossary import TermFinder
from chiasm.text.markup.masking import mode_of
from chiasm.text.markup.placeholders import compile_patterns
from chiasm.translation.corrections.phrases import CorrectionPhrases
from chiasm.translation.decoding.feature_functions import FeatureFunctions
from chiasm.translation.decoding.rule_values import RuleValues
from chiasm.translation.decoding.segment import Constraints
from chiasm.translation.glossary.idle import warn_if_useless
from chiasm.translation.options import TranslateOptions


@dataclass(frozen=True)
class Setup:
    model: Model
    constraints: Constraints
    workers: Workers
    corrections: CorrectionPhrases | None = None
    guesses: bool = True  # at the translations of words that have no rule
    reranks: bool = True  # tuning starts without the rerankers
    features: FeatureFunctions = field(default_factory=dict)  # the user's, of a translation
    rule_values: RuleValues | None = None  # of the user's features of a rule
    tries_every_span: bool = False


def check_range(name: str, value: int, limit: int) -> None:
    if not isinstance(value, Integral) or not 1 <= value <= limit:
        raise ChiasmError(f"{name} is {value}. Choose a whole number from 1 to {limit:,}.")


def set_up(model: Model, options: TranslateOptions, workers: Workers) -> Setup:
    """Check the user's options, and apply them to the model."""
    if options.keep_unknown:
        model = replace(model, rereads_unknown=False, foreign_scripts=())
    if mode_of(model.source.language) == "auto":  # older models of raw text have some
        model = replace(model, foreign_scripts=())
    if options.pop_limit is not None:
        require(model.system, Capability.BEAM_SEARCH, "--pop-limit")
        check_range("The pop limit", options.pop_limit, MAX_POP_LIMIT)
        model = replace(model, beam=replace(model.beam, pop_limit=options.pop_limit))
    source, target, terms = model.source.language, model.target.language, None
    if options.glossary is not None:
        from chiasm.formats.glossaries import read_glossary

        glossary = read_glossary(
            options.glossary, source.code, target.code, options.glossary_encoding
        )
        terms = TermFinder(glossary, source, target)
        warn_if_useless(options.glossary, glossary, terms, model)
    constraints = Constraints(compile_patterns(options.protect), terms)
    setup = Setup(
        model,
        constraints,
        workers,
        guesses=not options.keep_unknown,
        features=options.features,
        tries_every_span=options.tries_every_span,
    )
    if not options.rule_features:
        return setup
    require(model.system, Capability.SENTENCE_RULES, "rule_features")
    return replace(setup, rule_values=RuleValues(model, options.rule_features))
