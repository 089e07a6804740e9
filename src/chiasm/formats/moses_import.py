"""The meaning of `moses.ini`, for Moses' chart decoder.

Moses' word penalty is -1 per word, and its phrase penalty +1 per rule, glue included.
"""

from collections.abc import Iterator
from pathlib import Path

from chiasm.formats.config import Setting, notify, notify_ignored, notify_unused
from chiasm.formats.conversion import COPY_PENALTY, Conversion
from chiasm.formats.moses_ini import Feature, MosesIni
from chiasm.formats.moses_rules import GLUE, read_table
from chiasm.model.model import Model
from chiasm.runtime.errors import ChiasmError

_DEFAULT_SPAN, _DEFAULT_TABLE_LIMIT, _DEFAULT_POP_LIMIT = 20, 20, 1000

_NO_FACTORS = "Factored models cannot be imported: train on words alone."
_HIERARCHICAL_ONLY = "Only hierarchical models can be imported: train with -hierarchical."
#: Sections that must hold one of these values, and the way out.
_FIXED = {
    "input-factors": (("0",), _NO_FACTORS),
    "output-factors": (("0",), _NO_FACTORS),
    "search-algorithm": (("3", "5"), _HIERARCHICAL_ONLY),
    "inputtype": (("0", "3"), "Input is plain text: set it to 0."),
    "non-terminals": (("X", "S", "X S"), "Syntax labels cannot be imported: train without them."),
    "xml-input": (("pass-through",), "Remove the section: tags are read as words."),
}
_READ = ("feature", "weight", "mapping", "max-chart-span", "cube-pruning-pop-limit")
_HARMLESS = (
    *("threads", "verbose", "v", "n-best-list", "n-best-factor", "output-hypo-score"),
    *("translation-details", "report-segmentation", "print-alignment-info", "print-id"),
    *("print-alignment-info-in-n-best", "alignment-output-file", "labeled-n-best-list"),
    *("input-file", "output-unknowns", "description", "distortion-limit"),
    *("stack", "beam-threshold", "rule-limit"),
    *("cube-pruning-diversity", "cube-pruning-lazy-scoring"),
)

#: Our count for each of Moses' penalties, and the penalty's value per unit of that count.
_PENALTIES = {
    "WordPenalty": ("words", -1.0),
    "PhrasePenalty": ("rules", 1.0),
    "UnknownWordPenalty": ("copied", COPY_PENALTY),
}
_TABLE, _LANGUAGE_MODEL = "PhraseDictionaryMemory", "KENLM"
_PHRASE_BASED = ("Distortion", "LexicalReordering")


def import_moses(path: Path) -> Model:
    ini = MosesIni.read(path)
    _check_sections(ini)
    features = ini.features()
    for feature in features:
        _check_feature(feature)
    tables = list(_decoding_paths(ini, [f for f in features if f.kind == _TABLE]))
    _check_search(ini)
    pop_limits = [line.limit() for line in ini.lines("cube-pruning-pop-limit")]
    notify_ignored(path, (f"[{name}]" for name in ini.sections if name in _HARMLESS))
    unused = ini.weights().keys() - {feature.name for feature in features}
    notify_unused(path, "these weights belong to no feature", sorted(unused))

    conversion = Conversion(path, "Moses", GLUE)
    for feature in features:
        if feature.kind in _PENALTIES:
            _add_penalty(conversion, feature)
        elif feature.kind == _LANGUAGE_MODEL:
            _add_language_model(conversion, feature)
    limits = {limit for table, span in tables for limit in _add_table(conversion, table, span)}
    conversion.count_boundaries()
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
        if name not in (*_FIXED, *_READ, *_HARMLESS):
            raise heading.unsupported()


def _check_search(ini: MosesIni) -> None:
    for name, (allowed, remedy) in _FIXED.items():
        for line in ini.lines(name):
            line.require(allowed, remedy)
    if not ini.lines("search-algorithm"):
        raise ChiasmError(
            f"{ini.path}: without [search-algorithm] 3 this is a phrase-based model. "
            f"{_HIERARCHICAL_ONLY}"
        )


def _check_feature(feature: Feature) -> None:
    kind = feature.kind
    if kind in _PENALTIES:
        feature.allow(())
    elif kind == _LANGUAGE_MODEL:
        feature.allow(("path", "factor", "order", "lazyken", "load", "oov-feature"))
    elif kind == _TABLE:
        feature.allow(("path", "input-factor", "output-factor", "table-limit", "cache-size"))
    else:
        raise feature.line.error(f"the feature {kind} is not supported. {_way_out(kind)}")
    for key in ("factor", "input-factor", "output-factor"):
        feature.argument(key, "0").require(("0",), _NO_FACTORS)


def _way_out(kind: str) -> str:
    if kind in _PHRASE_BASED:
        return f"It belongs to phrase-based models. {_HIERARCHICAL_ONLY}"
    if kind.startswith(("PhraseDictionary", "ProbingPT", "RuleTable")):
        return f"Binary tables cannot be read: use {_TABLE} with the table in text."
    if kind in ("SRILM", "IRSTLM", "RANDLM"):
        return f"Use {_LANGUAGE_MODEL} with the ARPA file."
    return "Remove it and its weights, import the rest, and run `chiasm tune`."


def _decoding_paths(ini: MosesIni, tables: list[Feature]) -> Iterator[tuple[Feature, int]]:
    """Each table with its span limit."""
    spans = [line.limit() for line in ini.lines("max-chart-span")]
    unused = dict(enumerate(tables))
    for path, line in enumerate(ini.lines("mapping")):
        yield _mapped_table(line, path, unused), spans[path] if path < len(spans) else _DEFAULT_SPAN
    for table in unused.values():
        raise table.line.error(f"{table.name} is not under [mapping]. Add it there, or remove it.")


def _mapped_table(line: Setting, path: int, unused: dict[int, Feature]) -> Feature:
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


def _add_penalty(conversion: Conversion, feature: Feature) -> None:
    count, value = _PENALTIES[feature.kind]
    has_default = feature.kind == "UnknownWordPenalty" and feature.given_weights is None
    conversion.weights[count] += value * (1.0 if has_default else feature.weights(1)[0])


def _add_language_model(conversion: Conversion, feature: Feature) -> None:
    counts_unknown = feature.argument("oov-feature", "0").value.lower() in ("1", "true", "yes")
    conversion.add_language_model(feature.argument("path"), *feature.weights(1 + counts_unknown))


def _add_table(conversion: Conversion, feature: Feature, max_span: int) -> list[int]:
    """Returns the table's limit on rules, unless it holds nothing but glue."""
    weights = feature.weights(feature.argument("num-features").count())
    limit = feature.argument("table-limit", str(_DEFAULT_TABLE_LIMIT)).limit()
    named = {f"{feature.name}_{column}": weight for column, weight in enumerate(weights)}
    rules = read_table(feature.argument("path").file(), conversion, list(named), weights)
    conversion.add_grammar(rules, max_span, named.__getitem__)
    return [limit] if len(rules) else []
