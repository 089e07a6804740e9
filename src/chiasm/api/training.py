"""`chiasm.train`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from chiasm.alignment.options import (
    JointTraining,
)
from chiasm.api.checking import checked
from chiasm.api.translator import Translator
from chiasm.errors import ChiasmError
from chiasm.training.inputs.path_kinds import exists as exists
from chiasm.training.options import PresetName, SystemName, Tokenization, TrainOptions
from chiasm.training.parallel_text import FilePath, PairsOrPaths, load_with_languages
from chiasm.tuning.options import Metric


@checked
def train(
    data: PairsOrPaths,
    folder: FilePath,
    *,
    add: bool = False,
    overwrite: bool = False,
    dev: PairsOrPaths | None = None,
    mono: FilePath | Iterable[FilePath] | None = None,
    corpora: FilePath | Sequence[PairsOrPaths] | None = None,
    dictionary: PairsOrPaths | None = None,
    system: SystemName | None = None,
    preset: PresetName | None = None,
    settings: Mapping[str, Any] | None = None,
    tokenize: Tokenization | None = None,
    alignment: FilePath | Iterable[Iterable[tuple[int, int]]] | None = None,
    tune: bool = TrainOptions.tune,
    metric: Metric | None = None,
    neural: bool | None = None,
    base: FilePath | None = None,
    base_model: str | None = None,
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
    which may be empty. It keeps its options, settings and further text. Otherwise `system` is by
    default `hiero`, and `preset` is `best`. A model that has grown by `add` is replaced only with
    `overwrite`.

    `settings` change what the preset chooses, as in `{"lm_order": 3, "class_lm": False}`.
    `chiasm info MODEL --settings` lists them.

    `metric` is what the weights are tuned for: by default edits for a memory, and otherwise BLEU.

    With `neural`, two small networks are trained too. `base` is a pretrained translator to put
    under the memory: a folder, or a name on the Hugging Face hub. Each needs the extra of its name.
    `base` may also be the URL of a chat server, and `base_model` one of its models.

    `corpora` is a list of further corpora, each given as `data` is. `dictionary` is a table's path,
    several paths, or (word, translation) pairs. Tuning finds how far to trust each.

    `mono` is more text for the language model: a path, or a list of target lines or `Path` objects.
    `alignment` is what `align` returned, each pair's links, or a file of them. With it `tokenize`
    is `none` by default, because links count tokens. Otherwise it is `auto`. The `joint_` options
    are for the system `joint`.

    `memory` is a size such as "6G", or a number of bytes, and `scheduler` the address of a Dask
    scheduler. Neither changes the model. What an earlier call finished for `folder` is not redone.
    """
    from chiasm.execution.resources import resources
    from chiasm.formats.language_pair import LanguagePair
    from chiasm.model.folder import tidy
    from chiasm.training import growing, pipeline
    from chiasm.training.further_text import each_corpus, load_further
    from chiasm.training.given_links import read_links
    from chiasm.training.mono_text import read_mono

    if add and alignment is not None:
        raise ChiasmError("--add aligns all pairs afresh, so --alignment does not apply. Give one.")
    folder, asked = Path(folder), LanguagePair(source_lang, target_lang)
    choices: dict[str, Any] = {
        "system": system,
        "preset": preset,
        "tokenize": tokenize or (None if alignment is None else "none"),
        "metric": metric,
        "neural": neural,
        "base": None if base is None else os.fspath(base),
        "base_model": base_model,
        "joint_training": joint_training,
        "joint_stop": joint_stop,
        "joint_distortion": joint_distortion,
    }
    choices = {name: value for name, value in choices.items() if value is not None}
    if earlier := growing.open_earlier(folder) if add else None:
        choices = growing.kept_options(earlier, choices)
        asked = growing.kept_languages(earlier, folder, asked)
    options = TrainOptions(tune=tune, seed=int(seed) % 2**63, **choices)
    kept = earlier.options.get("settings", {}) if earlier else {}
    options = options.with_settings(settings or {}, kept, alignment is not None)
    mono_lines = [] if mono is None else read_mono(mono, encoding)
    links = None if alignment is None else read_links(alignment, encoding)
    corpora = each_corpus([corpora] if isinstance(corpora, str | os.PathLike) else corpora)
    text, languages = load_with_languages(data, encoding, asked)
    options = replace(options, source_lang=languages.source, target_lang=languages.target)
    further = load_further(data, text, corpora, dictionary, encoding, options, earlier)
    dev_text, growth = None, None
    if dev is not None:
        dev_text, _ = load_with_languages(dev, encoding, languages, many_references=True)
    if earlier:
        if not (source_lang and target_lang):
            growing.check_same_languages(earlier, folder, text)
        text, growth = growing.grown_text(earlier, folder, text)
        mono_lines = growing.kept_mono(earlier, folder, mono_lines)
        dev_text = dev_text or growing.kept_dev(earlier, folder)
    with resources(threads, memory, scheduler) as allowed:
        pipeline.train(
            text,
            folder,
            options,
            dev=dev_text,
            mono=mono_lines,
            further=further,
            links=links,
            resources=allowed,
            growth=growth,
            overwrite=overwrite,
        )
    if add:
        del earlier, growth
        tidy(folder)
    return Translator(folder)
