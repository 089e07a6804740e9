"""The public functions and classes. Everything in the sub-packages is internal."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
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
from chiasm.errors import ChiasmError, check_choice
from chiasm.execution.threads import thread_count
from chiasm.metrics.evaluation import Scores, evaluate
from chiasm.model.corrections import Correction
from chiasm.text.reading import read_lines
from chiasm.text.trees.parsers import read_one_tree
from chiasm.training.options import PresetName, SystemName, Tokenization, TrainOptions
from chiasm.training.parallel_text import FilePath, PairsOrPaths, load_with_languages
from chiasm.translation.drafts import Drafter
from chiasm.translation.options import TranslateOptions
from chiasm.translation.result import Translation

__all__ = ["ChiasmError", "Scores", "Translation", "Translator", "align", "evaluate", "train"]


class Translator:
    """A model folder, opened. One translator may serve many threads at once.

    A higher `pop_limit` searches more widely and more slowly; the default is the model's own.
    With `keep_unknown` every unknown word is copied: none is split, stemmed or left out.
    `glossary` names a file of terms, in `encoding`, that are always used.
    Text that matches one of the regular
    expressions in `protect` comes through unchanged.
    """

    def __init__(
        self,
        folder: FilePath,
        *,
        pop_limit: int | None = None,
        keep_unknown: bool = False,
        glossary: FilePath | None = None,
        protect: Sequence[str] = (),
        encoding: str = "utf-8",
    ) -> None:
        terms = None if glossary is None else Path(glossary)
        self._drafter = Drafter.open(
            Path(folder), TranslateOptions(pop_limit, keep_unknown, terms, protect, encoding)
        )

    @property
    def languages(self) -> tuple[str | None, str | None]:
        """The codes of the source and the target language, where training knew them."""
        model = self._drafter.model
        return model.source.language.code, model.target.language.code

    @property
    def weights(self) -> dict[str, float]:
        return dict(self._drafter.engine().model.weights)

    @property
    def report(self) -> dict[str, Any]:
        """What training recorded. Its keys may change between releases."""
        return dict(self._drafter.model.report)

    def translate(self, sentence: str, *, trees: str | None = None) -> Translation:
        """Translate a sentence. `trees` is its parse in brackets, for a model tuned with trees."""
        return self.translate_batch([sentence], 1, trees=None if trees is None else [trees])[0]

    def translate_batch(
        self,
        lines: Iterable[str],
        threads: int | None = None,
        *,
        trees: Iterable[str | None] | None = None,
    ) -> list[Translation]:
        """Return one result per line, in order. By default every core is used.

        `trees` has each line's parse in brackets, or `None` where there is none.
        """
        if isinstance(lines, str):
            raise ChiasmError("translate_batch takes a list of lines. For one, use translate.")
        if isinstance(trees, str):
            raise ChiasmError("translate_batch takes a list of trees, one for each line.")
        parses = None
        if trees is not None:
            parses = [read_one_tree(tree, f"Tree {n}") for n, tree in enumerate(trees, 1)]
        return self._drafter.translate(list(lines), thread_count(threads), parses)

    def translate_file(
        self,
        path: FilePath,
        output: FilePath,
        *,
        format: str | None = None,
        encoding: str = "utf-8",
        threads: int | None = None,
        min_confidence: float = 0.0,
        redraft: bool = False,
    ) -> None:
        """Translate a file or folder into `output`, as `chiasm translate` does.

        A unit whose draft has a lower confidence than `min_confidence` is left untranslated.
        With `redraft`, translations that nobody has reviewed are replaced.
        """
        from chiasm.documents.draft import Threshold
        from chiasm.documents.files import translate_path
        from chiasm.documents.job import Job

        job = Job(
            self._drafter,
            Path(path),
            Path(output),
            encoding,
            thread_count(threads),
            threshold=Threshold(min_confidence),
            redraft=redraft,
        )
        translate_path(job, format)

    def nbest(self, sentence: str, n: int) -> list[Translation]:
        """Return up to `n` distinct translations, best first."""
        return next(self._drafter.nbest([sentence], n, threads=1))

    def has_match(self, segment: str) -> bool:
        """Say whether the memory or a correction has this very segment. Nothing is decoded."""
        return self._drafter.has_match(segment)

    def learn(self, source: str, target: str) -> int:
        """Save a corrected pair in the folder, and return its id. The next translation uses it."""
        return self._drafter.learn(source, target)

    def learned(self) -> list[Correction]:
        """List the corrections in force, oldest first, each with an `id`, `source` and `target`."""
        return self._drafter.learned()

    def undo(self, id: int) -> None:
        """Forget a correction."""
        self._drafter.undo(id)


def train(
    data: PairsOrPaths,
    folder: FilePath,
    *,
    add: bool = False,
    dev: PairsOrPaths | None = None,
    mono: FilePath | Sequence[str] | None = None,
    system: SystemName | None = None,
    preset: PresetName | None = None,
    tokenize: Tokenization | None = None,
    alignment: FilePath | None = None,
    tune: bool = TrainOptions.tune,
    neural: bool | None = None,
    base: FilePath | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    joint_training: JointTraining | None = None,
    joint_stop: float | None = None,
    joint_distortion: float | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    memory: str | int | None = None,
    scheduler: str | None = None,
    seed: int = TrainOptions.seed,
) -> Translator:
    """Learn a translator, save it in `folder`, and open it.

    `data` and `dev` are (source, target) pairs, the paths of a source and a target file, or the
    paths of one or several translation memories. `dev` may have several references.

    With `add`, the model in `folder` is trained again on its own pairs, its corrections and `data`,
    which may be empty. It keeps its options, `dev` and `mono`. Otherwise `system` is by default
    `hiero`, and `preset` is `best`.

    With `neural`, two small networks are trained too. `base` is a pretrained translator to put
    under the memory: a folder, or a name on the Hugging Face hub. Each needs the extra of its name.

    `mono` is more target text for the language model: a path, or lines. `alignment` names a file
    of word links; with it `tokenize` is `none` by default, because links count tokens. Otherwise it
    is `auto`. The `joint_` options are for the system `joint`.

    `memory` is a size such as "6G", or a number of bytes, and `scheduler` the address of a Dask
    scheduler. Neither changes the model. What an earlier call finished for `folder` is not redone.
    """
    from chiasm.bilingual.language_pair import LanguagePair
    from chiasm.execution.resources import resources
    from chiasm.training import growing, pipeline
    from chiasm.training.corpus import GivenLinks

    if add and alignment is not None:
        raise ChiasmError("--add aligns all pairs afresh, so --alignment does not apply. Give one.")
    folder, asked = Path(folder), LanguagePair(source_lang, target_lang)
    choices: dict[str, Any] = {
        "system": system,
        "preset": preset,
        "tokenize": tokenize or (None if alignment is None else "none"),
        "neural": neural,
        "base": None if base is None else os.fspath(base),
        "joint_training": joint_training,
        "joint_stop": joint_stop,
        "joint_distortion": joint_distortion,
    }
    choices = {name: value for name, value in choices.items() if value is not None}
    if earlier := growing.open_base(folder) if add else None:
        choices = growing.kept_options(earlier, choices)
        asked = growing.kept_languages(earlier, folder, asked)
    options = TrainOptions(tune=tune, seed=seed % 2**63, **choices)
    if isinstance(mono, str | os.PathLike):
        mono = read_lines(Path(mono), encoding)
    links = None
    if alignment is not None:
        links = GivenLinks(str(alignment), read_lines(Path(alignment), encoding))
    text, languages = load_with_languages(data, encoding, asked)
    dev_text, mono, growth = None, list(mono or ()), None
    if dev is not None:
        dev_text, _ = load_with_languages(dev, encoding, languages, many_references=True)
    if earlier:
        if not (source_lang and target_lang):
            growing.check_same_languages(earlier, folder, text)
        text, growth = growing.grown_text(earlier, folder, text)
        mono = growing.kept_mono(earlier, folder, mono)
        dev_text = dev_text or growing.kept_dev(earlier, folder)
    with resources(threads, memory, scheduler) as allowed:
        pipeline.train(
            text,
            folder,
            replace(options, source_lang=languages.source, target_lang=languages.target),
            dev=dev_text,
            mono=mono,
            links=links,
            resources=allowed,
            growth=growth,
        )
    return Translator(folder)


class PairLinks(list[tuple[int, int]]):
    """One pair's links, and its `score`, which is low if the sides do not translate each other."""

    def __init__(self, links: Iterable[tuple[int, int]], score: float) -> None:
        super().__init__(links)
        self.score = score


def align(
    pairs: PairsOrPaths,
    *,
    model: ModelName = AlignOptions.model,
    symmetrize: Symmetrization = AlignOptions.symmetrize,
    tokenize: Tokenization | None = None,
    save: FilePath | None = None,
    load: FilePath | None = None,
    joint_training: JointTraining | None = None,
    joint_stop: float | None = None,
    joint_distortion: float | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    memory: str | int | None = None,
    scheduler: str | None = None,
    seed: int = AlignOptions.seed,
) -> list[PairLinks]:
    """Return each pair's links: (source token, target token), counted from 0.

    `save` names a folder for the trained aligner. `load` names such a folder, or a model's, to
    apply instead of training. `tokenize` is by default the loaded aligner's, or else `none`.
    """
    from chiasm.execution.resources import resources
    from chiasm.training import parallel_text
    from chiasm.training.aligning import apply_aligner, train_aligner
    from chiasm.training.needs import alignment_needs, count_words

    check_choice("model", model, ModelName)
    check_choice("symmetrize", symmetrize, Symmetrization)
    check_choice("tokenize", tokenize or "none", Tokenization)
    if save is not None and load is not None:
        raise ChiasmError("--load trains nothing, so --save has nothing to save. Give one of them.")
    joint = joint_training, joint_stop, joint_distortion
    if model == "joint" and symmetrize != AlignOptions.symmetrize:
        raise ChiasmError("--symmetrize does not apply to --model joint, which has no directions.")
    if model != "joint" and (given := given_joint_options(*joint)):
        raise ChiasmError(f"{given[0]} does not apply to --model {model}. It needs --model joint.")
    options = AlignOptions(model, symmetrize, seed % 2**63, JointOptions.chosen(*joint))
    text = parallel_text.load(pairs, encoding)
    needs = alignment_needs(count_words(text.sources) + count_words(text.targets))
    with resources(threads, memory, scheduler) as allowed, allowed.workers(needs) as workers:
        if load is not None:
            found = apply_aligner(text, options, tokenize, Path(load), workers)
        else:
            folder = None if save is None else Path(save)
            found = train_aligner(text, options, tokenize or "none", folder, workers)
    return list(map(PairLinks, found.links, found.scores.tolist()))
