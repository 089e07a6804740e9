"""A model as a `moses.ini` with its tables, for Moses' chart or phrase-based decoder."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from chiasm.kernels.arrays import Array
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.search.beam import UNLIMITED
from chiasm.search.features import SearchGrammar
from chiasm.search.reordering import DISTORTION, ORIENTATION_FEATURES, ORIENTATIONS
from chiasm.toolkits.conversion import COPY_PENALTY
from chiasm.toolkits.export_folder import ExportFolder
from chiasm.toolkits.moses_rules import GAP_TOKEN, GLUE, LABEL
from chiasm.toolkits.rule_writer import NO_GAP, Block, format_lines, format_numbers

COMMAND = "moses -f moses.ini"

#: The exponential of a larger value is not a normal 32-bit number, which is what Moses reads.
_LARGEST_LOGARITHM = 80.0
_GLUE_SPAN = 10_000
_STACKS, _CUBE_PRUNING, _CHART = 0, 1, 3  # values of [search-algorithm]
_GAPS = (GAP_TOKEN, GAP_TOKEN)
_FACTORS = "input-factor=0 output-factor=0"
_GLUE_GRAMMAR = (
    f"{GLUE.start} ||| 1 ||| 0-0 ||| 0 ||| |||\n",
    f"{GLUE.end} ||| 1 ||| 0-0 1-1 ||| 0 ||| |||\n",
    f"{GLUE.join} ||| {math.e} ||| 0-0 1-1 ||| 0 ||| |||\n",
)


@dataclass
class _Ini:
    folder: ExportFolder
    settings: dict[str, list[str] | list[int]] = field(default_factory=dict)
    features: list[str] = field(default_factory=list)
    weights: list[str] = field(default_factory=list)
    tables: int = 0

    def add(self, kind: str, name: str, weights: list[float], arguments: str = "") -> None:
        self.features.append(f"{kind} name={name} {arguments}".rstrip())
        self.weights.append(f"{name}= {' '.join(map(str, weights))}")

    def add_table(self, file: str, weights: list[float]) -> None:
        # Never a table-limit of 0: Moses then leaves the rules unsorted, and searches badly.
        limit = self.folder.model.beam.rule_limit
        arguments = f"num-features={len(weights)} path={file} {_FACTORS} table-limit={limit}"
        self.add("PhraseDictionaryMemory", f"TranslationModel{self.tables}", weights, arguments)
        self.tables += 1

    def lines(self) -> Iterator[str]:
        sections: dict[str, list[str] | list[int]] = {
            "input-factors": [0],
            "mapping": [f"{path} T {path}" for path in range(self.tables)],
            "inputtype": [0],
            **self.settings,
            "cube-pruning-pop-limit": [self.folder.model.beam.pop_limit],
            "feature": self.features,
            "weight": self.weights,
        }
        return (str(line) for name, body in sections.items() for line in ("", f"[{name}]", *body))


def export_moses(folder: ExportFolder) -> None:
    components, weight, ini = folder.model.components, folder.weight, _Ini(folder)
    ini.add("UnknownWordPenalty", "UnknownWordPenalty0", [weight("copied") / COPY_PENALTY])
    ini.add("WordPenalty", "WordPenalty0", [-weight("words")])
    ini.add("PhrasePenalty", "PhrasePenalty0", [weight("rules")])
    for place, grammar in enumerate(components.grammars):
        ini.add_table(f"rules{place}.gz", _write_table(folder, f"rules{place}.gz", grammar))
    if components.distortion_limit is None:
        _add_chart_search(ini)
        # Moses counts `<s>` and `</s>` as words and as rules, and one more join.
        surplus = 2 * weight("words") + 2 * weight("rules") + weight("glue")
    else:
        _add_stack_search(ini, components.distortion_limit)
        surplus = 0.0
    for place, lm in enumerate(folder.write_language_models()):
        unknown = " oov-feature=1 num-features=2" if lm.unknown_weight else ""
        weights = [lm.weight, lm.unknown_weight] if unknown else [lm.weight]
        ini.add(
            "KENLM", f"LM{place}", weights, f"factor=0 path={lm.file} order={lm.order}{unknown}"
        )
    folder.write_config("moses.ini", ini.lines(), surplus)
    if components.copy_any_word:
        folder.notes.append("This model may copy any word. Moses copies only those without a rule.")


def _add_chart_search(ini: _Ini) -> None:
    folder, weight = ini.folder, ini.folder.weight
    folder.write("glue-grammar", _GLUE_GRAMMAR)
    ini.add_table("glue-grammar", [weight("glue") - weight("rules")])  # glue pays PhrasePenalty too
    spans = [grammar.max_span for grammar in folder.model.components.grammars]
    ini.settings["non-terminals"] = ["X"]
    ini.settings["search-algorithm"] = [_CHART]
    ini.settings["max-chart-span"] = [*spans, _GLUE_SPAN]


def _add_stack_search(ini: _Ini, distortion_limit: int) -> None:
    folder, components, beam = ini.folder, ini.folder.model.components, ini.folder.model.beam
    if beam.s_size == UNLIMITED:
        ini.settings["search-algorithm"] = [_CUBE_PRUNING]
    else:
        ini.settings["search-algorithm"], ini.settings["stack"] = [_STACKS], [beam.s_size]
    ini.settings["distortion-limit"] = [distortion_limit]
    ini.settings["max-phrase-length"] = [components.max_span]
    ini.add("Distortion", "Distortion0", [folder.weight(DISTORTION)])
    if any(len(grammar.orientations) for grammar in components.grammars):
        file, weights = "reordering-table.gz", list(map(folder.weight, ORIENTATION_FEATURES))
        folder.write(file, _reordering_lines(folder))
        arguments = f"num-features={ORIENTATIONS} type=wbe-msd-bidirectional-fe-allff {_FACTORS}"
        ini.add("LexicalReordering", "LexicalReordering0", weights, f"{arguments} path={file}")


def _reordering_lines(folder: ExportFolder) -> Iterator[str]:
    for grammar in folder.model.components.grammars:
        rows = grammar.orientations.reshape(-1, ORIENTATIONS)
        for block in folder.blocks(grammar, _GAPS) if len(rows) else ():
            own, rows = np.split(rows, [len(block.sources)])
            scores = [format_numbers(column) for column in np.exp(own, dtype=np.float64).T]
            layout = f"%s||| %s|||{' %s' * ORIENTATIONS}"
            yield format_lines(layout, block.sources, block.targets, *scores)


def _write_table(folder: ExportFolder, file: str, grammar: SearchGrammar) -> list[float]:
    """Returns the weights. A feature with large values is scaled down, and its weight up."""
    table = grammar.table
    values = table.feature_rows()
    largest = np.maximum(values.max(axis=0, initial=1), -values.min(axis=0, initial=0))
    scales = 2.0 ** np.ceil(np.log2(largest.astype(np.float64) / _LARGEST_LOGARITHM)).clip(0)
    label = f"{LABEL} " if SYSTEMS[folder.model.system].can(Capability.GAPS) else ""
    folder.write(file, (_lines(block, scales, label) for block in folder.blocks(grammar, _GAPS)))
    return (scales * [folder.weight(name) for name in grammar.feature_names]).tolist()


def _lines(block: Block, scales: Array, label: str) -> str:
    scores = [format_numbers(column, "%.10g") for column in np.exp(block.features / scales).T]
    return format_lines(
        f"%s{label}||| %s{label}||| {'%s ' * len(scores)}||| %s%s%s||| 0 0 %s ||| |||",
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
