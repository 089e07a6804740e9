"""A model as a `moses.ini` with its tables, for Moses' chart decoder."""

import math
from collections.abc import Iterator

import numpy as np

from chiasm.formats.conversion import COPY_PENALTY
from chiasm.formats.export_folder import ExportFolder
from chiasm.formats.moses_rules import GAP_TOKEN, GLUE, LABEL
from chiasm.formats.rule_writer import NO_GAP, Block, format_lines, format_numbers
from chiasm.runtime.arrays import Array
from chiasm.search.features import SearchGrammar

COMMAND = "moses -f moses.ini"

#: The exponential of a larger value is not a normal 32-bit number, which is what Moses reads.
_LARGEST_LOGARITHM = 80.0
_GLUE_SPAN = 10_000
_FACTORS = "input-factor=0 output-factor=0"
_GLUE_GRAMMAR = (
    f"{GLUE.start} ||| 1 ||| 0-0 ||| 0 ||| |||\n",
    f"{GLUE.end} ||| 1 ||| 0-0 1-1 ||| 0 ||| |||\n",
    f"{GLUE.join} ||| {math.e} ||| 0-0 1-1 ||| 0 ||| |||\n",
)


def export_moses(folder: ExportFolder) -> None:
    model, weight = folder.model, folder.weight
    grammars = model.components.grammars
    features = ["UnknownWordPenalty", "WordPenalty", "PhrasePenalty"]
    weights = {
        "UnknownWordPenalty0": [weight("copied") / COPY_PENALTY],
        "WordPenalty0": [-weight("words")],
        "PhrasePenalty0": [weight("rules")],
    }

    def add_table(file: str, values: list[float]) -> None:
        name = f"TranslationModel{sum(f.startswith('PhraseDictionary') for f in features)}"
        # Never a table-limit of 0: Moses then leaves the rules unsorted, and searches badly.
        features.append(
            f"PhraseDictionaryMemory name={name} num-features={len(values)} path={file} "
            f"{_FACTORS} table-limit={model.beam.rule_limit}"
        )
        weights[name] = values

    for place, grammar in enumerate(grammars):
        add_table(f"rules{place}.gz", _write_table(folder, f"rules{place}.gz", grammar))
    folder.write("glue-grammar", _GLUE_GRAMMAR)
    add_table("glue-grammar", [weight("glue") - weight("rules")])  # glue pays PhrasePenalty too
    for place, lm in enumerate(folder.write_language_models()):
        unknown = " oov-feature=1 num-features=2" if lm.unknown_weight else ""
        features.append(f"KENLM name=LM{place} factor=0 path={lm.file} order={lm.order}{unknown}")
        weights[f"LM{place}"] = [lm.weight, lm.unknown_weight] if unknown else [lm.weight]

    sections: dict[str, list[str] | list[int]] = {
        "input-factors": [0],
        "mapping": [f"{path} T {path}" for path in range(len(grammars) + 1)],
        "non-terminals": ["X"],
        "search-algorithm": [3],
        "inputtype": [0],
        "max-chart-span": [*(grammar.max_span for grammar in grammars), _GLUE_SPAN],
        "cube-pruning-pop-limit": [model.beam.pop_limit],
        "feature": features,
        "weight": [f"{name}= {' '.join(map(str, values))}" for name, values in weights.items()],
    }
    lines = (str(line) for name, body in sections.items() for line in ("", f"[{name}]", *body))
    # Moses counts `<s>` and `</s>` as words and as rules, and one more join.
    surplus = 2 * weight("words") + 2 * weight("rules") + weight("glue")
    folder.write_config("moses.ini", lines, surplus)
    if model.components.copy_any_word:
        folder.notes.append("This model may copy any word. Moses copies only those without a rule.")


def _write_table(folder: ExportFolder, file: str, grammar: SearchGrammar) -> list[float]:
    """Returns the weights. A feature with large values is scaled down, and its weight up."""
    table = grammar.table
    values = table.features.reshape(len(table.rules), table.feature_count)
    largest = np.maximum(values.max(axis=0, initial=1), -values.min(axis=0, initial=0))
    scales = 2.0 ** np.ceil(np.log2(largest.astype(np.float64) / _LARGEST_LOGARITHM)).clip(0)
    folder.write(file, (_lines(b, scales) for b in folder.blocks(grammar, (GAP_TOKEN, GAP_TOKEN))))
    return (scales * [folder.weight(name) for name in grammar.feature_names]).tolist()


def _lines(block: Block, scales: Array) -> str:
    scores = [format_numbers(column, "%.10g") for column in np.exp(block.features / scales).T]
    return format_lines(
        f"%s{LABEL} ||| %s{LABEL} ||| {'%s ' * len(scores)}||| %s%s%s||| 0 0 %s ||| |||",
        block.sources,
        block.targets,
        *scores,
        block.links,
        *_gap_links(block),
        format_numbers(block.counts, "%.6g"),
    )


def _gap_links(block: Block) -> Iterator[list[str]]:
    width = int(block.target_gaps.max(initial=0)) + 1
    for source, target in zip(block.source_gaps.T, block.target_gaps.T, strict=True):
        keys = np.where(source == NO_GAP, NO_GAP, source * width + target)
        distinct, places = np.unique(keys, return_inverse=True)
        texts = ["" if key == NO_GAP else f"{key // width}-{key % width} " for key in distinct]
        yield np.array(texts, object)[places].tolist()
