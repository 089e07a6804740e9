"""`chiasm.align`."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from chiasm.alignment.options import (
    AlignOptions,
    JointOptions,
    JointTraining,
    ModelName,
    Symmetrization,
    given_joint_options,
)
from chiasm.alignment.pharaoh import format_links
from chiasm.alignment.word_pairs import WordPair
from chiasm.api.checking import checked
from chiasm.api.outputs import check_not_input
from chiasm.errors import ChiasmError
from chiasm.metrics.link_errors import LinkScores, MarkedLinks, parse_gold, score_links
from chiasm.storage.output import text_output
from chiasm.text.reading import iter_lines
from chiasm.training.options import Tokenization
from chiasm.training.parallel_text import FilePath, PairsOrPaths, is_path


class PairLinks(list[tuple[int, int]]):
    """One pair's links, between places in `source_words` and `target_words`.

    Its `score` is low if the sides do not translate each other.
    """

    def __init__(
        self,
        links: Iterable[tuple[int, int]],
        score: float,
        source_words: list[str],
        target_words: list[str],
    ) -> None:
        super().__init__(links)
        #: How well the sides translate each other.
        self.score = score
        #: The tokens of the source.
        self.source_words = source_words
        #: The tokens of the target.
        self.target_words = target_words

    def in_pharaoh_format(self) -> str:
        return format_links(self)


class Alignments(list[PairLinks]):
    """Each pair's links, and what the aligner has learned of the words."""

    def __init__(self, pairs: Iterable[PairLinks], lexicon: Callable[[], list[WordPair]]) -> None:
        super().__init__(pairs)
        self._list_lexicon = lexicon

    @cached_property
    def lexicon(self) -> list[WordPair]:
        """By source word, with the likeliest translation first."""
        return self._list_lexicon()

    def evaluate(self, gold: FilePath | Sequence[str]) -> LinkScores:
        """Return the `error_rate`, `precision` and `recall` of the last pairs, in percent.

        `gold` is a file or its lines, one for each of those pairs. `0-1` is a sure link, and `0?1`
        a possible one.
        """
        return _scored(self, _read_gold(gold))


def _read_gold(gold: FilePath | Sequence[str], encoding: str = "utf-8") -> list[MarkedLinks]:
    if is_path(gold):
        return parse_gold(iter_lines(Path(gold), encoding), str(gold))
    return parse_gold(gold, "The gold standard")


def _scored(aligned: Alignments, gold: list[MarkedLinks]) -> LinkScores:
    scores = score_links(aligned, gold)
    for line, (pair, links) in enumerate(zip(aligned[-len(gold) :], gold, strict=True), 1):
        sources, targets = len(pair.source_words), len(pair.target_words)
        if any(source >= sources or target >= targets for source, target in links.possible):
            logging.getLogger("chiasm").warning(
                f"Line {line} of the gold links does not fit its pair, of {sources} source and "
                f"{targets} target words. Count from 0, put the source first, and put the gold "
                "pairs at the end of the corpus."
            )
            break
    return scores


@checked
def align(
    pairs: PairsOrPaths,
    *,
    model: ModelName = AlignOptions.model,
    symmetrize: Symmetrization = AlignOptions.symmetrize,
    tokenize: Tokenization | None = None,
    save: FilePath | None = None,
    load: FilePath | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    joint_training: JointTraining | None = None,
    joint_stop: float | None = None,
    joint_distortion: float | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    memory: str | int | None = None,
    scheduler: str | None = None,
    seed: int = AlignOptions.seed,
) -> Alignments:
    """Return each pair's links: (source token, target token), counted from 0.

    `pairs` is a list of (source, target), whose sides are strings or lists of tokens. It may also
    name the files that `train` reads, or one file of `source ||| target` lines. Each unit of a
    memory gives a pair, which is empty if `train` would skip it.

    `save` names a folder for the trained aligner. `load` names such a folder, or a model's, to
    apply instead of training. `tokenize` is by default the loaded aligner's, or else `none`.
    """
    from chiasm.execution.resources import resources
    from chiasm.formats.language_pair import LanguagePair
    from chiasm.training.aligning import apply_aligner, load_pairs, train_aligner
    from chiasm.training.needs import alignment_needs, count_words

    if save is not None and load is not None:
        raise ChiasmError("--load trains nothing, so --save has nothing to save. Give one of them.")
    joint = joint_training, joint_stop, joint_distortion
    if model == "joint" and symmetrize != AlignOptions.symmetrize:
        raise ChiasmError("--symmetrize does not apply to --model joint, which has no directions.")
    if model != "joint" and (given := given_joint_options(*joint)):
        raise ChiasmError(f"{given[0]} does not apply to --model {model}. It needs --model joint.")
    options = AlignOptions(model, symmetrize, seed % 2**63, JointOptions.chosen(*joint))
    text = load_pairs(pairs, encoding, tokenize, LanguagePair(source_lang, target_lang))
    needs = alignment_needs(count_words(text.sources) + count_words(text.targets))
    with resources(threads, memory, scheduler) as allowed, allowed.workers(needs) as workers:
        if load is not None:
            found = apply_aligner(text, options, tokenize, Path(load), workers)
        else:
            folder = None if save is None else Path(save)
            found = train_aligner(text, options, tokenize or "none", folder, workers)
    links, scores = found.alignment.links, found.alignment.scores.tolist()
    return Alignments(map(PairLinks, links, scores, found.sources, found.targets), found.lexicon)


def align_files(
    files: list[Path], lexicon: Path | None, gold: Path | None, encoding: str, **options: Any
) -> tuple[Alignments, LinkScores | None]:
    """Align the files, write the lexicon as TSV, and score the links against gold links."""
    check_not_input(lexicon, *files, gold, options.get("load"))
    gold_links = _read_gold(gold, encoding) if gold else None
    with text_output(lexicon) if lexicon else nullcontext() as table:
        aligned = align(files, encoding=encoding, **options)
        if table:
            table.writelines(
                f"{source or ''}\t{target or ''}\t{onward:.6g}\t{back:.6g}\n"
                for source, target, onward, back in aligned.lexicon
            )
    return aligned, _scored(aligned, gold_links) if gold_links else None
