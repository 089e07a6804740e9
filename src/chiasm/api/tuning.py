"""`chiasm.tune`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from chiasm.api.checking import checked
from chiasm.api.translator import Features, RuleFeatures
from chiasm.engines.chat.consent import ServerSource
from chiasm.model.folder import open_model
from chiasm.model.parts.base_engine import BASE_ENGINE
from chiasm.training.parallel_text import FilePath, PairsOrPaths, load_with_languages
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.weighing import weighted_line_decoder
from chiasm.translation.options import TranslateOptions
from chiasm.tuning.options import Method, Metric


@checked
def tune(
    folder: FilePath,
    dev: PairsOrPaths,
    *,
    weights: Mapping[str, float] | None = None,
    features: Features | None = None,
    rule_features: RuleFeatures | None = None,
    metric: Metric | None = None,
    method: Method | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    seed: int = 0,
) -> dict[str, float]:
    """Return the weights that translate `dev` best, for `Translator(folder, weights=...)`.

    The folder is not changed. Tuning starts from its weights, or from those in `weights`.
    `features` and `rule_features` are as for `Translator`, and are tuned with the model's own.
    `dev`, `metric` and `method` are as for `train` and `chiasm tune`.

    An extra that the folder has turned down stays so. If one no longer helps, its reranking
    features get the weight 0.
    """
    from chiasm.execution.resources import decoding_workers
    from chiasm.formats.language_pair import LanguagePair
    from chiasm.training.dev_set import check_dev
    from chiasm.training.tuning import tune_model

    options = TranslateOptions(
        features=dict(features or {}), rule_features=dict(rule_features or {})
    )
    model = open_model(Path(folder))
    # Weights cannot put an extra to use that the folder has turned down.
    parts = {name: part for name, part in model.parts.items() if name not in model.turned_down}
    if isinstance(BASE_ENGINE.of(model), ServerSource):  # no weight bears on its replies
        parts.pop(BASE_ENGINE.name, None)
    start = weighted_line_decoder(replace(model, parts=parts), options, weights or {})
    languages = LanguagePair(model.source.language.code, model.target.language.code)
    text, _ = load_with_languages(dev, encoding, languages, many_references=True)
    check_dev(text)
    with decoding_workers(threads, None) as workers:
        tuned = tune_model(
            start.model, text, method, seed % 2**63, workers, metric=metric, options=options
        )
    in_use = LineDecoder.of(tuned, options).reranker_features
    if unhelpful := [name for name in start.reranker_features if name not in in_use]:
        logging.getLogger("chiasm").warning(
            f"An extra did not help on dev, so these weigh 0: {', '.join(unhelpful)}."
        )
    return tuned.weights | dict.fromkeys(unhelpful, 0.0)


def tune_in_place(
    folder: Path,
    files: Sequence[Path],
    method: Method | None,
    metric: Metric | None,
    trees: str | None,
    encoding: str,
    threads: int | None,
    scheduler: str | None,
    seed: int,
    base: str | None,
) -> dict[str, Any]:
    """Tune a folder's own weights on memories or text files, and return the scores."""
    from chiasm.execution.resources import resources
    from chiasm.formats.language_pair import LanguagePair
    from chiasm.text.trees.parsers import open_parser
    from chiasm.training.tuning import tune_folder

    model = open_model(folder)
    languages = LanguagePair(model.source.language.code, model.target.language.code)
    del model  # Windows cannot replace files that are still mapped
    dev, _ = load_with_languages(files, encoding, languages, many_references=True)
    parser = None if trees is None else open_parser(trees, encoding)
    with resources(threads, scheduler=scheduler) as allowed:
        return tune_folder(folder, dev, method, seed, allowed, parser, metric, base).report["dev"]
