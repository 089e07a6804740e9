"""`chiasm.train`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from chiasm.alignment.options import (
    JointTraining,
)
from chiasm.api.translator import Translator
from chiasm.errors import ChiasmError
from chiasm.text.reading import read_lines
from chiasm.training.options import PresetName, SystemName, Tokenization, TrainOptions
from chiasm.training.parallel_text import FilePath, PairsOrPaths, load_with_languages
from chiasm.tuning.options import Metric


def train(
    data: PairsOrPaths,
    folder: FilePath,
    *,
    add: bool = False,
    dev: PairsOrPaths | None = None,
    mono: FilePath | Sequence[str] | None = None,
    system: SystemName | None = None,
    preset: PresetName | None = None,
    settings: Mapping[str, Any] | None = None,
    tokenize: Tokenization | None = None,
    alignment: FilePath | None = None,
    tune: bool = TrainOptions.tune,
    metric: Metric | None = None,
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

    `settings` change what the preset chooses, as in `{"lm_order": 3, "class_lm": False}`.
    `chiasm info MODEL --settings` lists them.

    `metric` is what the weights are tuned for: by default edits for a memory, and otherwise BLEU.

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
        "metric": metric,
        "neural": neural,
        "base": None if base is None else os.fspath(base),
        "joint_training": joint_training,
        "joint_stop": joint_stop,
        "joint_distortion": joint_distortion,
    }
    choices = {name: value for name, value in choices.items() if value is not None}
    if earlier := growing.open_earlier(folder) if add else None:
        choices = growing.kept_options(earlier, choices)
        asked = growing.kept_languages(earlier, folder, asked)
    options = TrainOptions(tune=tune, seed=seed % 2**63, **choices)
    kept = earlier.options.get("settings", {}) if earlier else {}
    options = options.with_settings(settings or {}, kept, alignment is not None)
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
