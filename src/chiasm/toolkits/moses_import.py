"""The meaning of `moses.ini`, for Moses' chart decoder and for its phrase-based one.

Moses' word penalty is -1 per word, and its phrase penalty +1 per rule, glue included.
"""

from collections.abc import Iterator
from pathlib import Path

from chiasm.model.model import Model
from chiasm.search.reordering import DISTORTION, ORIENTATION_FEATURES, ORIENTATIONS, WINDOW
from chiasm.toolkits.config import Setting, notify, notify_ignored, notify_unused
from chiasm.toolkits.conversion import COPY_PENALTY, Conversion
from chiasm.toolkits.moses_ini import FeatureLine, MosesIni
from chiasm.toolkits.moses_phrases import ReorderingTable, read_phrases
from chiasm.toolkits.moses_rules import GLUE, read_table

_DEFAULT_SPAN, _DEFAULT_TABLE_LIMIT, _DEFAULT_POP_LIMIT = 20, 20, 1000

_NO_FACTORS = "Factored models cannot be imported: train on words alone."
_CHART_SEARCH = ("3", "5")
#: Sections that must hold one of these values, and the way out.
_FIXED = {
    "input-factors": (("0",), _NO_FACTORS),
    "output-factors": (("0",), _NO_FACTORS),
    "search-algorithm": (("0", "1", *_CHART_SEARCH), "Set it to 0 for phrases, or 3 for Hiero."),
    "inputtype": (("0", "3"), "Input is plain text: set it to 0."),
    "non-terminals": (("X", "S", "X S"), "Syntax labels cannot be imported: train without them."),
    "xml-input": (("pass-through",), "Remove the section: tags are read as words."),
}
_READ = ("feature", "weight", "mapping", "cube-pruning-pop-limit")
#: Each decoder ignores the other's.
_CHART_LIMITS, _PHRASE_LIMITS = ("max-chart-span",), ("distortion-limit", "max-phrase-length")
_HARMLESS = (
    *("threads", "verbose", "v", "n-best-list", "n-best-factor", "output-hypo-score"),
    *("translation-details", "report-segmentation", "print-alignment-info", "print-id"),
    *("print-alignment-info-in-n-best", "alignment-output-file", "labeled-n-best-list"),
    *("input-file", "output-unknowns", "description", "start-translation-id", "show-weights"),
    *("report-all-factors", "report-all-factors-in-n-best", "report-sparse-features"),
    *("report-segmentation-enriched", "include-segmentation-in-n-best", "sort-word-alignment"),
    *("print-all-derivations", "tree-translation-details", "translation-all-details"),
    *("n-best-trees", "print-translation-option", "lattice-samples", "output-word-graph"),
    *("output-search-graph", "output-search-graph-extended", "output-search-graph-slf"),
    *("output-search-graph-hypergraph", "output-search-graph-pb", "unpruned-search-graph"),
    *("include-lhs-in-search-graph", "mark-unknown", "unknown-word-prefix", "unknown-word-suffix"),
    *("use-persistent-cache", "persistent-cache-size", "clean-lm-cache", "stack-diversity"),
    *("stack", "beam-threshold", "rule-limit", "early-discarding-threshold"),
    *("max-trans-opt-per-coverage", "max-partial-trans-opt", "translation-option-threshold"),
    *("cube-pruning-diversity", "cube-pruning-lazy-scoring"),
)

#: Our count for each of Moses' penalties, and the penalty's value per unit of that count.
_PENALTIES = {
    "WordPenalty": ("words", -1.0),
    "PhrasePenalty": ("rules", 1.0),
    "UnknownWordPenalty": ("copied", COPY_PENALTY),
}
_TABLE, _LANGUAGE_MODEL = "PhraseDictionaryMemory", "KENLM"
_DISTORTION, _REORDERING = "Distortion", "LexicalReordering"
#: Word-based and phrase-based orientations differ only in training.
_REORDERING_TYPES = tuple(
    f"{prefix}msd-bidirectional-fe{suffix}"
    for prefix in ("", "wbe-", "phrase-")
    for suffix in ("", "-allff")
)


def import_moses(path: Path) -> Model:
    ini = MosesIni.read(path)
    _check_sections(ini)
    is_chart = any(line.value in _CHART_SEARCH for line in ini.lines("search-algorithm"))
    features = ini.features()
    for feature in features:
        _check_feature(feature, is_chart)
    tables = list(_decoding_paths(ini, [f for f in features if f.kind == _TABLE]))
    _check_values(ini)
    pop_limits = [line.limit() for line in ini.lines("cube-pruning-pop-limit")]
    ignored = (*_HARMLESS, *(_PHRASE_LIMITS if is_chart else _CHART_LIMITS))
    notify_ignored(path, (f"[{name}]" for name in ini.sections if name in ignored))
    unused = ini.weights().keys() - {feature.name for feature in features}
    notify_unused(path, "these weights belong to no feature", sorted(unused))

    conversion = Conversion(path, "Moses", GLUE)
    for feature in features:
        if feature.kind in _PENALTIES:
            _add_penalty(conversion, feature)
        elif feature.kind == _LANGUAGE_MODEL:
            _add_language_model(conversion, feature)
    if is_chart:
        limits = _add_grammars(conversion, ini, tables)
    else:
        conversion.make_phrase_based(_distortion_limit(ini))
        limits = _add_phrase_tables(conversion, ini, tables, _add_reordering(conversion, features))
    if len(limits) > 1:
        notify(f"{path}: the tables differ in table-limit. The highest now holds for all.")
    pop_limit = pop_limits[0] if pop_limits else _DEFAULT_POP_LIMIT
    return conversion.model(pop_limit, max(limits, default=1), copy_any_word=False, escapes="moses")


def _check_sections(ini: MosesIni) -> None:
    for name, heading in ini.headings.items():
        if name in ("ttable-file", "lmodel-file"):
            raise heading.error(
                f"[{name}] is from Moses 1.0 or earlier. Convert the file with Moses' "
                "scripts/training/convert-moses-ini-to-v2.perl."
            )
        if name not in (*_FIXED, *_READ, *_CHART_LIMITS, *_PHRASE_LIMITS, *_HARMLESS):
            raise heading.unsupported()


def _check_values(ini: MosesIni) -> None:
    for name, (allowed, remedy) in _FIXED.items():
        for line in ini.lines(name):
            line.require(allowed, remedy)


def _check_feature(feature: FeatureLine, is_chart: bool) -> None:
    kind = feature.kind
    if is_chart and kind in (_DISTORTION, _REORDERING):
        raise feature.line.error(
            f"{kind} belongs to phrase-based models. Remove it, or else [search-algorithm]."
        )
    if kind in (*_PENALTIES, _DISTORTION):
        feature.allow(())
    elif kind == _REORDERING:
        feature.allow(("path", "type", "input-factor", "output-factor"))
        feature.argument("type").require(_REORDERING_TYPES, "Train it as msd-bidirectional-fe.")
    elif kind == _LANGUAGE_MODEL:
        feature.allow(("path", "factor", "order", "lazyken", "load", "oov-feature"))
    elif kind == _TABLE:
        feature.allow(("path", "input-factor", "output-factor", "table-limit", "cache-size"))
    else:
        raise feature.line.error(f"the feature {kind} is not supported. {_way_out(kind)}")
    for key in ("factor", "input-factor", "output-factor"):
        feature.argument(key, "0").require(("0",), _NO_FACTORS)


def _way_out(kind: str) -> str:
    if kind.startswith(("PhraseDictionary", "ProbingPT", "RuleTable")):
        return f"Binary tables cannot be read: use {_TABLE} with the table in text."
    if kind in ("SRILM", "IRSTLM", "RANDLM"):
        return f"Use {_LANGUAGE_MODEL} with the ARPA file."
    return "Remove it and its weights, import the rest, and run `chiasm tune`."


def _decoding_paths(ini: MosesIni, tables: list[FeatureLine]) -> Iterator[FeatureLine]:
    unused = dict(enumerate(tables))
    for path, line in enumerate(ini.lines("mapping")):
        yield _mapped_table(line, path, unused)
    for table in unused.values():
        raise table.line.error(f"{table.name} is not under [mapping]. Add it there, or remove it.")


def _mapped_table(line: Setting, path: int, unused: dict[int, FeatureLine]) -> FeatureLine:
    fields = line.value.split()
    fields = ["0", *fields] if len(fields) == 2 else fields
    if len(fields) != 3 or fields[:2] != [str(path), "T"]:
        raise line.error(
            "generation steps, and paths of several steps, are not supported. Give each table a "
            "path of its own: `0 T 0`, `1 T 1`."
        )
    number = line.part("the table's number", fields[2]).count()
    if number not in unused:
        raise line.error(f"table {number} is missing from [feature], or mapped twice. Correct it.")
    return unused.pop(number)


def _add_penalty(conversion: Conversion, feature: FeatureLine) -> None:
    count, value = _PENALTIES[feature.kind]
    has_default = feature.kind == "UnknownWordPenalty" and feature.given_weights is None
    conversion.weights[count] += value * (1.0 if has_default else feature.weights(1)[0])


def _add_language_model(conversion: Conversion, feature: FeatureLine) -> None:
    counts_unknown = feature.argument("oov-feature", "0").value.lower() in ("1", "true", "yes")
    conversion.add_language_model(feature.argument("path"), *feature.weights(1 + counts_unknown))


def _table_weights(table: FeatureLine) -> dict[str, float]:
    weights = table.weights(table.argument("num-features").count())
    return {f"{table.name}_{column}": weight for column, weight in enumerate(weights)}


def _table_limit(table: FeatureLine) -> int:
    return table.argument("table-limit", str(_DEFAULT_TABLE_LIMIT)).limit()


def _add_grammars(conversion: Conversion, ini: MosesIni, tables: list[FeatureLine]) -> set[int]:
    """Add the rule tables to the conversion.

    Return the limits on rules of those that hold more than glue.
    """
    spans, limits = (line.limit() for line in ini.lines("max-chart-span")), set()
    for table in tables:
        weights, limit = _table_weights(table), _table_limit(table)
        path = table.argument("path").file()
        rules = read_table(path, conversion, list(weights), list(weights.values()))
        conversion.add_grammar(rules, next(spans, _DEFAULT_SPAN), weights.__getitem__)
        if len(rules):
            limits.add(limit)
    conversion.count_boundaries()
    return limits


def _distortion_limit(ini: MosesIni) -> int:
    """Return the distortion limit. Moses has no limit if it is given none, or a negative one."""
    lines = [line for line in ini.lines("distortion-limit")[:1] if line.number() >= 0]
    if lines and lines[0].count() <= WINDOW:
        return lines[0].count()
    notify(f"{ini.path}: the distortion limit is now {WINDOW}, the highest that chiasm has.")
    return WINDOW


def _add_reordering(conversion: Conversion, features: list[FeatureLine]) -> ReorderingTable | None:
    table = None
    for feature in features:
        if feature.kind == _DISTORTION:
            conversion.weights[DISTORTION] += feature.weights(1)[0]
        elif feature.kind == _REORDERING:
            if table is not None:
                raise feature.line.error(f"only one {_REORDERING} is supported. Remove the others.")
            weights = feature.weights(ORIENTATIONS)
            conversion.weights.update(zip(ORIENTATION_FEATURES, weights, strict=True))
            table = ReorderingTable(feature.argument("path").file())
    return table


def _add_phrase_tables(
    conversion: Conversion,
    ini: MosesIni,
    tables: list[FeatureLine],
    reordering: ReorderingTable | None,
) -> set[int]:
    """Add the phrase tables to the conversion, and return their limits on rules."""
    max_span = next((line.limit() for line in ini.lines("max-phrase-length")), _DEFAULT_SPAN)
    limits = set(map(_table_limit, tables))
    for table in tables:
        weights = _table_weights(table)
        rules = read_phrases(table.argument("path").file(), conversion, list(weights), reordering)
        conversion.add_phrases(rules, max_span, weights)
    return limits
