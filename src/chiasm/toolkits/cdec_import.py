"""`cdec.ini`, with its weights and grammars.

cdec's language models are in log10, and its word penalty is -1/ln 10 per word. Its glue is built
in, and counts as ours does.
"""

from functools import cache
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.lm.automaton import LN_10
from chiasm.model.model import Escapes, Model
from chiasm.search.beam import UNLIMITED
from chiasm.toolkits.config import (
    Setting,
    dashed_options,
    filled_lines,
    named_weight,
    notify,
    notify_ignored,
    notify_unused,
)
from chiasm.toolkits.conversion import Conversion
from chiasm.toolkits.hiero_rules import Features, read_grammar
from chiasm.toolkits.rule_reader import parse_numbers

_DEFAULT_SPAN, _DEFAULT_POP_LIMIT = 10, 200
#: The weight of a copied word where cdec would find no translation at all.
_PROHIBITIVE = -10_000.0

_FIXED = {
    "formalism": (("scfg", "SCFG"), "Only hierarchical models, formalism=scfg, can be imported."),
    "goal": (("S",), "Use the standard glue, whose goal is S."),
    "scfg_default_nt": (("X",), "Rename the label to X."),
}
_READ = (
    *("grammar", "weights", "feature_function", "add_pass_through_rules"),
    *("scfg_max_span_limit", "cubepruning_pop_limit"),
)
_HARMLESS = (
    *("quiet", "input", "k_best", "unique_k_best", "forest_output", "graphviz"),
    *("show_derivations", "show_tree_structure", "show_partition", "show_config", "show_weights"),
    *("show_expected_length", "show_feature_dictionary", "intersection_strategy"),
    *("show_features", "show_joshua_visualization", "show_conditional_prob", "show_target_graph"),
    *("show_cfg_search_space", "show_cfg_alignment_space", "extract_rules"),
)


def import_cdec(path: Path, escapes: Escapes) -> Model:
    settings = _read_settings(path)
    spans = [setting.limit() for setting in settings["scfg_max_span_limit"]] or [_DEFAULT_SPAN]
    pops = [s.limit() for s in settings["cubepruning_pop_limit"]] or [_DEFAULT_POP_LIMIT]
    weights = _read_weights(path, settings["weights"])
    grammars = [setting.file() for setting in settings["grammar"]]
    unclaimed = dict(weights)

    conversion = Conversion(path, "cdec")
    for function in settings["feature_function"]:
        for name in _add_function(conversion, function, weights):
            unclaimed.pop(name, None)
    conversion.weights["glue"] = unclaimed.pop("Glue", 0.0)
    # The presence of the key switches it on, whatever its value.
    passes_through = bool(settings["add_pass_through_rules"])
    if passes_through:
        conversion.weights["copied"] = unclaimed.pop("PassThrough", 0.0)
    else:
        conversion.weights["copied"] = _PROHIBITIVE
        notify(
            f"{path} has no add_pass_through_rules. Where cdec would give no translation, chiasm "
            f"copies words, at a fixed score of {_PROHIBITIVE:,.0f} each."
        )
    for grammar in grammars:
        rules = read_grammar(grammar, conversion, "X", parse_features)
        conversion.add_grammar(rules, spans[0], lambda name: weights.get(name, 0.0))
    notify_unused(path, "these weights belong to no feature", conversion.unused(unclaimed))
    return conversion.model(pops[0], UNLIMITED, passes_through, escapes)


def _read_settings(path: Path) -> dict[str, list[Setting]]:
    settings: dict[str, list[Setting]] = {key: [] for key in (*_FIXED, *_READ, *_HARMLESS)}
    for line in filled_lines(path):
        key, equals, value = map(str.strip, line.value.partition("="))
        setting = line.part(key, value)
        if not equals:
            raise line.error("expected `key=value`. Correct or remove the line.")
        if key not in settings:
            raise setting.unsupported()
        if key in _FIXED:
            setting.require(*_FIXED[key])
        if settings[key] and key not in ("grammar", "feature_function"):
            raise line.error(f"{key} is set twice. Keep one.")
        settings[key].append(setting)
    notify_ignored(path, (key for key in _HARMLESS if settings[key]))
    return settings


def _read_weights(path: Path, files: list[Setting]) -> dict[str, float]:
    if not files:
        raise ChiasmError(f"{path} names no weights. Add `weights=FILE`, the file of cdec's -w.")
    return dict(map(named_weight, filled_lines(files[0].file(), trailing_comments=False)))


def _add_function(conversion: Conversion, line: Setting, weights: dict[str, float]) -> list[str]:
    """Add a feature function to the conversion, and return the names of its features."""
    kind, *words = line.value.split() or [""]
    if kind == "WordPenalty" and not words:
        conversion.weights["words"] -= weights.get(kind, 0.0) / LN_10
        return [kind]
    if kind != "KLanguageModel":
        raise line.error(
            f"the feature function {line.value!r} is not supported. Remove it, import the rest, "
            "and run `chiasm tune`."
        )
    # The file may come before the options or after them.
    file = words.pop(-1 if words[0].startswith("-") else 0) if words else ""
    name = dashed_options(line, words, ("-n",)).get("-n", line.part("-n", "LanguageModel")).value
    weight, unknown = weights.get(name, 0.0), weights.get(f"{name}_OOV", 0.0)
    conversion.add_language_model(line.part(kind, file), weight / LN_10, unknown)
    return [name, f"{name}_OOV"]


@cache
def _bare_names(count: int) -> tuple[str, ...]:
    return tuple(f"PhraseModel_{place}" for place in range(count))


def parse_features(text: str) -> Features:
    fields = text.replace(";", " ").split()
    if "=" not in text:
        return _bare_names(len(fields)), parse_numbers(fields)
    names, _, values = zip(*[field.rpartition("=") for field in fields], strict=True)
    if "" in names:
        names = tuple(name or f"PhraseModel_{place}" for place, name in enumerate(names))
    return names, parse_numbers(values)
