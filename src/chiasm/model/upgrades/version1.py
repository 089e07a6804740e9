"""What a manifest of format version 1 must look like, since it has no checksum to vouch for it.

The arrays themselves have been checked. What remains is that each number which a kernel trusts
agrees with them, and that each array is in its place. That takes the same time at any size.
The constants are the format's, and must not follow the code.
"""

from chiasm.kernels.arrays import Array
from chiasm.storage.manifest import Tree
from chiasm.storage.schema import (
    MayBeAbsent,
    by_name,
    check,
    flat,
    integer,
    number,
    one_of,
    or_null,
    require,
    such_that,
)

_UNLIMITED = 1 << 30
_ANY_SPAN = 10_000
_LONGEST_JUMP = 62  # of the stack decoder
_RESERVED_WORDS = 3
_ORIENTATIONS = 6
_FERTILITIES = 8
_IBM_JUMPS = 41
_HMM_JUMPS = 17
_NETWORK_SLOTS = 10

_INT32S, _INT64S, _FLOAT32S = flat("int32"), flat("int64"), flat("float32")
_LIMIT = integer(1, _UNLIMITED)
_PROBABILITY = number(1e-30, 1 - 1e-15)
_MODE = one_of("auto", "none", "char")
_SEGMENTER = or_null(one_of("zh", "ja"))


def _row_count(rows: Tree, prefix: str = "") -> int:
    return len(rows[f"{prefix}starts"]) - 1


def _divides(starts: Array, values: Array) -> bool:
    return len(starts) > 0 and starts[0] == 0 and starts[-1] == len(values)


def _with_vocabularies(*prefixes: str, **others: object) -> object:
    fields = {
        "text": flat("uint8"),
        "starts": _INT64S,
        "hashes": flat("uint32"),
        "hashed_ids": _INT32S,
    }

    def fits(tree: Tree, prefix: str) -> bool:
        text, starts, hashes, ids = (tree[prefix + name] for name in fields)
        return (
            _divides(starts, text) and len(hashes) == len(ids) == len(starts[1:]) - _RESERVED_WORDS
        )

    described = {prefix + name: kind for prefix in prefixes for name, kind in fields.items()}
    return such_that(described | others, lambda tree: all(fits(tree, p) for p in prefixes))


_VOCABULARY = _with_vocabularies("")
_SENTENCES = such_that(
    {"words": _INT32S, "starts": _INT64S}, lambda t: _divides(t["starts"], t["words"])
)
_LINKS = such_that(
    {"links": flat("source", "target"), "starts": _INT64S},
    lambda t: _divides(t["starts"], t["links"]),
)
_PLAIN_SIDE = {
    "language": {"mode": _MODE, "code": or_null(str)},
    "language_arrays": {},
    "vocabulary": _VOCABULARY,
}
_RAW_SIDE = {
    "language": {
        "mode": _MODE,
        "code": or_null(str),
        "segmenter": _SEGMENTER,
        "dotless_i": bool,
        "opens_with_capital": bool,
    },
    "language_arrays": such_that(
        _with_vocabularies(
            *("marks_", "forms_", "case_keys_", "abbreviations_"),
            form_counts=_INT64S,
            usual_forms=_INT32S,
        ),
        lambda t: len(t["form_counts"]) == _row_count(t, "forms_"),
        lambda t: len(t["usual_forms"]) == _row_count(t, "case_keys_"),
    ),
    "vocabulary": _VOCABULARY,
}


def _check_side(side: Tree, place: str) -> None:
    check(side, _RAW_SIDE if side["language"]["mode"] == "auto" else _PLAIN_SIDE, place)


def _counts_unigrams(automaton: Tree) -> bool:
    size, lengths = automaton["vocabulary_size"], automaton["entries"]["length"]
    return lengths[size : size + 2].tolist() in ([1], [1, 2])


_AUTOMATON = such_that(
    {
        "entries": flat(
            *("context", "word", "suffix", "log_prob", "backoff"),
            *("rest", "followers", "length", "extends_left"),
        ),
        "slots": _INT64S,
        "vocabulary_size": _LIMIT,
    },
    _counts_unigrams,
    lambda t: len(t["slots"]) == 3 * len(t["entries"]) // 2 + 1,
)
_RULE_TABLE = such_that(
    {
        "nodes": flat("symbol", "first_child", "first_rule"),
        "rules": flat("target", "links", "count", "example"),
        "targets": _SENTENCES,
        "links": _LINKS,
        "features": _FLOAT32S,
        "feature_count": integer(0),
    },
    lambda t: t["nodes"][-1]["first_rule"] == len(t["rules"]),
    lambda t: len(t["features"]) == len(t["rules"]) * t["feature_count"],
)
_GRAMMAR = such_that(
    {
        "features": [str],
        "max_span": integer(0, _ANY_SPAN),
        "table": _RULE_TABLE,
        "estimates": flat("int16"),
        "orientations": _FLOAT32S,
    },
    lambda t: len(t["features"]) == t["table"]["feature_count"],
    lambda t: len(t["orientations"]) in (0, _ORIENTATIONS * len(t["table"]["rules"])),
)
_FERTILITY = such_that(
    {
        **dict.fromkeys(["fertilities", "heads", "tails"], _FLOAT32S),
        **dict.fromkeys(["given_classes", "emitted_classes"], _INT32S),
        "class_count": _LIMIT,
        "insertion": _PROBABILITY,
    },
    lambda t: len(t["fertilities"]) == _FERTILITIES * len(t["given_classes"]),
    lambda t: len(t["heads"]) == _IBM_JUMPS * t["class_count"] ** 2,
    lambda t: len(t["tails"]) == _IBM_JUMPS * t["class_count"],
)


def _layers_fit(network: Tree) -> bool:
    units, words, starts = len(network["biases"]), network["classes"], network["class_starts"]
    outputs = len(starts) - 1 + len(words)
    embedding_size, rest = divmod(len(network["weights"]), _NETWORK_SLOTS * units)
    return (
        _divides(starts, words)
        and (len(network["output_biases"]), len(network["outputs"])) == (outputs, outputs * units)
        and rest == len(network["embeddings"]) % embedding_size == 0
        and len(network["embeddings"]) > len(words) * embedding_size
    )


_NETWORK = such_that(
    {
        "reader": {"backward": integer(0, 1), "target_ids": _INT32S, "source_ids": _INT32S},
        **dict.fromkeys(["embeddings", "weights", "biases", "outputs", "output_biases"], _FLOAT32S),
        **dict.fromkeys(["classes", "class_starts"], _INT32S),
        "usual_log_prob": number(),
    },
    _layers_fit,
    # The source's ids follow the target's.
    lambda t: t["reader"]["target_ids"][0] < len(t["classes"]) <= t["reader"]["source_ids"][0],
)
_EXAMPLES = such_that(
    {"source": _SENTENCES, "target": _SENTENCES, "links": _LINKS, "lines": _INT32S},
    lambda t: {_row_count(t[part]) for part in ("source", "target", "links")} == {len(t["lines"])},
)
_MEMORY = such_that(
    _with_vocabularies("source_", "target_", target_ids=_INT32S),
    lambda t: len(t["target_ids"]) == len(t["source_hashes"]),
)

_TOTALS = {
    "by_stem": flat("occurrences", "linked"),
    "words": number(1),
    "null_rate": number(1e-30, 1),
}
_STEM_COUNTS = such_that(
    {
        "source": _TOTALS,
        "target": _TOTALS,
        "links": flat("target", "links"),
        "starts": _INT32S,
        "smoothing": number(1e-30),
    },
    lambda t: _divides(t["starts"], t["links"]),
    lambda t: _row_count(t) == len(t["source"]["by_stem"]) == len(t["target"]["by_stem"]),
)
_STEM_TABLE = such_that(
    {"letters": or_null(_LIMIT), "stems": _VOCABULARY, "counts": _STEM_COUNTS},
    lambda t: _row_count(t["stems"]) == _row_count(t["counts"]),
)
_JUMP_TABLE = such_that(
    {"frequent_words": _VOCABULARY, "weights": flat("float64")},
    lambda t: len(t["weights"]) % _HMM_JUMPS == 0,
    lambda t: len(t["weights"]) > _HMM_JUMPS * len(t["frequent_words"]["hashes"]),
)
_ALIGNER = such_that({"levels": [_STEM_TABLE], "jumps": [_JUMP_TABLE]}, lambda t: t["levels"])
_SPLITTER = {"mode": _MODE, "segmenter": _SEGMENTER}

_BEAM = {
    **dict.fromkeys(["pop_limit", "rule_limit", "x_size", "s_size"], _LIMIT),
    "threshold": number(high=1),
    "guided": bool,
}
_RESCORING = {
    "networks": by_name(_NETWORK),
    "search_weights": by_name(number()),
    "list_size": integer(1, 10_000),
}
_MODEL = {
    "format_version": int,
    "system": one_of("hiero", "phrase", "ibm4", "joint"),
    "options": dict,
    "weights": dict,
    "fixed_weights": [str],
    "tuning_method": one_of("mert", "mira"),
    "score_offset": number(),
    "accepts_escapes": or_null(one_of("moses", "joshua")),
    "rereads_unknown": bool,
    "foreign_scripts": [str],
    "rescoring": or_null(_RESCORING),
    "beam": _BEAM,
    "report": dict,
    "source": _check_side,
    "target": _check_side,
    "grammars": [_GRAMMAR],
    "language_models": [{"name": str, "automaton": _AUTOMATON, "classes": _INT32S}],
    "span_features": [str],
    "copy_any_word": bool,
    "distortion_limit": or_null(integer(0, _UNLIMITED)),
    "fertility": MayBeAbsent(or_null(_FERTILITY)),
    "examples": or_null(_EXAMPLES),
    "aligner": MayBeAbsent(or_null(_ALIGNER)),
    "memory": MayBeAbsent(or_null(_MEMORY)),
}


def _check_report(report: Tree) -> None:
    """Only what `chiasm info` relies on: experiments add entries of their own."""
    if "pairs_used" in report:
        check(report["pairs_used"], int, "report.pairs_used")
        check(report["pairs_skipped"], by_name(int), "report.pairs_skipped")
    check(report.get("seconds", {}), by_name(number()), "report.seconds")
    if "dev" in report:
        dev = {"held_out": False, **report["dev"]}
        shown = {"sentences": int, "held_out": bool, "bleu": number(), "bleu_tokenize": str}
        tuned = {"method": str, "rounds": int} if "method" in dev else {}
        for key, description in (shown | tuned).items():
            check(dev[key], description, f"report.dev.{key}")


def _check_system(tree: Tree) -> None:
    system, limit = tree["system"], tree["distortion_limit"]
    require((limit is None) == (system in ("hiero", "ibm4")), "distortion_limit")
    require(system != "phrase" or limit <= _LONGEST_JUMP, "distortion_limit")
    require(bool(tree.get("fertility")) == (system == "ibm4"), "fertility")
    require(tree["grammars"], "grammars", "is empty")
    names = [lm["name"] for lm in tree["language_models"]]
    require(len(set(names)) == len(names), "language_models", "has a name twice")
    for grammar in tree["grammars"]:
        size = len(grammar["table"]["rules"]) * (1 + len(names))
        require(len(grammar["estimates"]) == size, "estimates")


def check_model(tree: Tree) -> None:
    check(tree, _MODEL)
    _check_system(tree)
    _check_report(tree["report"])


def check_aligner(tree: Tree) -> None:
    check(
        tree, {"format_version": int, "source": _SPLITTER, "target": _SPLITTER, "tables": _ALIGNER}
    )
