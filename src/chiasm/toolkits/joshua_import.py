"""`joshua.config`, with its grammars.

Joshua's language models are in log10, and its word penalty is -1/ln 10 per word. A bare value in a
grammar is a cost: it is negated, and named after the grammar's owner.
"""

import re
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from chiasm.lm.automaton import LN_10
from chiasm.model.model import Model
from chiasm.toolkits.config import (
    Setting,
    dashed_options,
    filled_lines,
    named_weight,
    notify_ignored,
    notify_unused,
)
from chiasm.toolkits.conversion import COPY_PENALTY, Conversion, GlueRules
from chiasm.toolkits.hiero_rules import Features, read_grammar
from chiasm.toolkits.rule_reader import RuleError, parse_numbers

#: Keys are in lower case, without `-` and `_`.
_DEFAULTS = {
    "poplimit": "100",
    "numtranslationoptions": "20",
    "defaultnonterminal": "X",
    "goalsymbol": "GOAL",
}
_FIXED = {
    "search": (("cky",), "Only hierarchical models, search = cky, can be imported."),
    "markoovs": (("false",), "Set it to false: unknown words are copied unmarked."),
    "trueoovsonly": (("false",), "Set it to false, so that any word may be copied."),
}
_LISTS = ("tm", "featurefunction", "weightsfile")
_HARMLESS = (
    *("topn", "useuniquenbest", "outputformat", "includealignindex", "threads"),
    *("numparalleldecoders", "serverport", "servertype", "amortize", "maxlen", "verbose", "v"),
    *("nbestlist", "inputfile", "showweights", "cachedrulessize"),
    # Joshua itself ignores these, which its earlier versions had.
    *("usesentspecifictm", "addcombinedcost", "usetreenbest", "usekenlm", "usecubeprune"),
    *("usebeamandthresholdprune", "regexpgrammar"),
)
_PENALTIES = {"WordPenalty": ("words", -1 / LN_10), "OOVPenalty": ("copied", COPY_PENALTY)}
_LANGUAGE_MODELS = ("LanguageModel", "StateMinimizingLanguageModel")


@dataclass(frozen=True)
class _Config:
    settings: dict[str, list[Setting]]
    weights: dict[str, float]

    def last(self, key: str) -> Setting:
        return self.settings[key][-1]

    def label(self, key: str) -> str:
        return self.last(key).value.strip("[]")

    def weight(self, name: str) -> float:
        return self.weights.get(name, 0.0)


def import_joshua(path: Path) -> Model:
    config = _read_config(path)
    pop_limit = config.last("poplimit").limit()
    rule_limit = config.last("numtranslationoptions").limit()
    glue = _glue_rules(config.label("goalsymbol"), config.label("defaultnonterminal"))
    conversion = Conversion(path, "Joshua", glue)
    used = _add_functions(conversion, config)
    for line in config.settings["tm"]:
        used |= _add_grammar(conversion, config, line)
    conversion.count_boundaries()
    unused = [name for name in conversion.unused(config.weights) if name not in used]
    notify_unused(path, "these weights belong to no feature", unused)
    return conversion.model(pop_limit, rule_limit, copy_any_word=True, escapes="joshua")


def _glue_rules(goal: str, label: str) -> GlueRules:
    sides = ("<s>", f"[{goal},1] [{label},2]", f"[{goal},1] </s>")
    return GlueRules(*(f"[{goal}] ||| {side} ||| {side}" for side in sides))


def _read_config(path: Path) -> _Config:
    settings: dict[str, list[Setting]] = {key: [] for key in (*_FIXED, *_LISTS, *_HARMLESS)}
    settings |= {key: [Setting(path, 1, key, value)] for key, value in _DEFAULTS.items()}
    weights: dict[str, float] = {}
    for line in filled_lines(path, trailing_comments=False):
        written, equals, value = map(str.strip, line.value.partition("="))
        key, setting = re.sub("[-_]", "", written.lower()), line.part(written, value)
        if not equals:
            weights.update([named_weight(line)])
        elif key == "lm":
            settings["featurefunction"].append(_as_function(setting))
        elif key not in settings:
            raise setting.unsupported()
        else:
            if key in _FIXED:
                line.part(written, value.lower()).require(*_FIXED[key])
            settings[key].append(setting)
    notify_ignored(path, (setting.key for key in _HARMLESS for setting in settings[key]))
    filed = (filled_lines(file.file(), trailing_comments=False) for file in settings["weightsfile"])
    return _Config(settings, dict(named_weight(line) for f in filed for line in f) | weights)


def _as_function(line: Setting) -> Setting:
    """Rewrite a language model in the form of Joshua 5, as later versions do."""
    words = line.value.split()
    if len(words) != 6:
        raise line.error(
            "expected six values, as in `lm = kenlm 5 false false 100 lm.gz`. Correct the line."
        )
    return line.part(line.key, f"LanguageModel -lm_order {words[1]} -lm_file {words[5]}")


def _add_functions(conversion: Conversion, config: _Config) -> set[str]:
    """Add the feature functions to the conversion, and return the names of their features."""
    names, lm_count = set(), 0
    for line in config.settings["featurefunction"]:
        name, *words = line.value.split() or [""]
        if name in _PENALTIES and not words:
            count, value = _PENALTIES[name]
            conversion.weights[count] += value * config.weight(name)
        elif name in _LANGUAGE_MODELS:
            name, lm_count = f"lm_{lm_count}", lm_count + 1
            _add_language_model(conversion, line, words, config.weight(name))
        else:
            raise line.error(
                f"the feature function {line.value!r} is not supported. Remove it, import the "
                "rest, and run `chiasm tune`."
            )
        names.add(name)
    return names


def _add_language_model(
    conversion: Conversion, line: Setting, words: list[str], weight: float
) -> None:
    options = dashed_options(line, words, ("-lm_file", "-lm_order", "-lm_type", "-minimizing"))
    if "-lm_file" not in options:
        raise line.error("the language model has no -lm_file. Name its ARPA file.")
    order = conversion.add_language_model(options["-lm_file"], weight / LN_10)
    if "-lm_order" in options and options["-lm_order"].count() < order:
        raise line.error(
            f"an -lm_order below the file's is not supported. Set it to {order}, or estimate a "
            "model of the lower order."
        )


def _grammar_options(line: Setting) -> list[Setting]:
    """Return a grammar's owner, span limit and path."""
    keys = ("-owner", "-maxspan", "-path")
    kind, *words = line.value.split() or [""]
    line.part("the grammar format", kind).require(
        ("thrax", "hiero"), "Give a hierarchical grammar in text, as `tm = thrax …`."
    )
    if len(words) == len(keys) and not words[0].startswith("-"):  # the form of Joshua 5
        return list(map(line.part, keys, words))
    options = dashed_options(line, words, keys)
    if missing := [key for key in keys if key not in options]:
        raise line.error(f"the grammar has no {missing[0]}. Add it.")
    return [options[key] for key in keys]


def _add_grammar(conversion: Conversion, config: _Config, line: Setting) -> set[str]:
    """Add a grammar to the conversion, and return the names of its glue's features."""
    owner, span, file = _grammar_options(line)
    is_glue, used = span.value == "-1", set[str]()

    def read_glue(rule: str, features: Features) -> None:
        score = sum(config.weight(name) * value for name, value in zip(*features, strict=True))
        conversion.add_glue_rule(rule, score)
        used.update(features[0])
        if not is_glue:
            raise RuleError("glue with a span limit is not supported. Give it -maxspan -1.")

    parse = partial(_parse_features, owner.value)
    label = config.label("defaultnonterminal")
    rules = read_grammar(file.file(), conversion, label, parse, read_glue)
    if not is_glue:
        conversion.add_grammar(rules, span.limit(), config.weight)
    elif len(rules):
        raise line.error("-maxspan -1 is supported only for glue. Give these rules a span limit.")
    return used


@cache
def _bare_names(owner: str, count: int) -> tuple[str, ...]:
    return tuple(f"tm_{owner}_{place}" for place in range(count))


def _parse_features(owner: str, text: str) -> Features:
    fields = text.split()
    costs = parse_numbers([field for field in fields if "=" not in field])
    named = [field.rpartition("=") for field in fields if "=" in field]
    names = _bare_names(owner, len(costs)) + tuple(name for name, _, _ in named)
    return names, [-cost for cost in costs] + parse_numbers([value for _, _, value in named])
