"""What finding fuzzy matches among all of `kyoto` adds to translating, in CPU time on one thread.

    python -m benchmarks.matching MODEL [--grammar-pairs 40000]

MODEL is trained first, unless it exists. It is untuned. Its examples and index
are of all pairs, and its grammar and language models of the first few. Raw Japanese needs the
extra `ja`.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import chiasm
from benchmarks.corpora import argument_parser, corpus
from benchmarks.measure import print_table
from chiasm.execution.resources import resources
from chiasm.execution.steps import StepRunner
from chiasm.model.folder import writing
from chiasm.model.model import KeptExamples
from chiasm.model.parts import PARTS
from chiasm.storage.results import Results
from chiasm.text.reading import read_lines
from chiasm.training import parallel_text
from chiasm.training.assembly import with_parts
from chiasm.training.further_text import FurtherText
from chiasm.training.needs import corpus_needs
from chiasm.training.options import TrainOptions
from chiasm.training.plan import REST, step_inputs, training_steps
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.fuzzy.finder import MatchFinder
from chiasm.translation.fuzzy.match import LinkedMatch

_SHORT = 10  # words


class Seconds(NamedTuple):
    finding: float
    rest: float


def train(pairs: Sequence[tuple[str, str]], folder: Path, grammar_pairs: int) -> None:
    """Save a model that can match every pair. All but the first are held out of its grammar."""
    options = TrainOptions(tune=False)
    steps = [step for step in training_steps(options) if step.output != "held_rows"]
    text = parallel_text.load(pairs, "utf-8")
    given = step_inputs(options)
    given.update(
        engine_source=None, text=text, dev=None, mono=[], links=None, further=FurtherText()
    )
    with writing(folder, "train") as writer, resources(None) as allowed:
        run = StepRunner(steps, given, Results(writer.work), {})
        tokenised = run.value("corpus")
        given["held_rows"] = np.arange(grammar_pairs, len(tokenised.used))
        with allowed.workers(corpus_needs(tokenised), writer.work) as workers:
            run.means["workers"] = workers
            model = replace(
                run.value(REST + "bare"), examples=KeptExamples.of(run.value("examples"))
            )
            parts = [run.value(REST * part.is_learned_once + part.name) for part in PARTS]
        writer.save(with_parts(replace(model, report={"pairs_used": len(tokenised.used)}), *parts))


def seconds(translator: chiasm.Translator, lines: Sequence[str]) -> Seconds:
    find, finding = MatchFinder.find, []

    def timed(finder: MatchFinder, sentences: Sequence[Segment]) -> list[list[LinkedMatch]]:
        started = time.process_time()
        found = find(finder, sentences)
        finding.append(time.process_time() - started)
        return found

    with patch.object(MatchFinder, "find", timed):
        started = time.process_time()
        translator.translate_batch(lines, threads=1)
        total = time.process_time() - started
    return Seconds(sum(finding), total - sum(finding))


def _unspaced(lines: Sequence[str]) -> list[str]:
    return [line.replace(" ", "") for line in lines]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--grammar-pairs", type=int, default=40_000)
    arguments = parser.parse_args()
    files = corpus(arguments.data, "kyoto")
    if not arguments.model.exists():
        sources, targets = map(read_lines, files.train)
        pairs = list(zip(_unspaced(sources), targets, strict=True))
        train(pairs, arguments.model, arguments.grammar_pairs)
    translator, lines = chiasm.Translator(arguments.model), read_lines(files.test_source)
    translator.translate_batch(_unspaced(read_lines(files.dev[0])[:50]), 1)  # loads the kernels

    def row(name: str, lines: list[str]) -> list[str]:
        spent = seconds(translator, _unspaced(lines))
        each = (f"{1000 * part / len(lines):.2f}" for part in spent)
        return [name, f"{len(lines):,}", *each, f"{spent.finding / spent.rest:.1%}"]

    short = [line for line in lines if len(line.split()) <= _SHORT]
    print(f"Matches among {translator.report['pairs_used']:,} pairs\n")
    print_table(
        ["Sentences", "Count", "Finding, ms each", "The rest, ms each", "Finding adds"],
        [row("All", lines), row(f"Of up to {_SHORT} words", short)],
    )


if __name__ == "__main__":
    main()
