"""What a model's drafts of held-out text are worth: the report, and the weights of confidence."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from chiasm.execution.workers import Workers
from chiasm.metrics.evaluation import bleu, chrf
from chiasm.model.model import Model
from chiasm.text.trees.tree import Tree
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.confidence import calibrate
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.options import DEFAULT_OPTIONS, TranslateOptions


@dataclass(frozen=True)
class DevScores:
    """BLEU and chrF are as `chiasm evaluate` would give them."""

    sentences: int
    bleu: float
    bleu_tokenize: str
    chrf: float
    exact: float  # drafts in 100 that need no edit
    #: Characters changed per 100 of the closest reference, whichever letter has the accelerator.
    edits: float


class Assessment(NamedTuple):
    model: Model  # with its confidence calibrated, and the scores in its report for people
    scores: DevScores


def bleu_tokenizer(model: Model) -> str:
    """Name the tokenizer of sacreBLEU that suits the model's output."""
    settings = model.target.language.settings()
    if settings["mode"] != "auto":
        return settings["mode"]  # sacreBLEU has a `none` and a `char` too
    return "char" if settings["segmenter"] else "13a"


def assess(
    model: Model,
    dev: ParallelText,
    workers: Workers,
    trees: Sequence[Tree] | None = None,
    options: TranslateOptions = DEFAULT_OPTIONS,
) -> Assessment:
    """Translate `dev`, score the drafts, and calibrate the confidence on them."""
    line_decoder, tokenizer = LineDecoder.of(model, options, workers), bleu_tokenizer(model)
    drafts = [best for [best] in line_decoder.nbest(dev.sources, 1, workers.jobs_at_once, 1, trees)]

    def bare(text: str) -> str:
        return model.target.language.without_accelerator(text)[0].strip()

    def closest(text: str, references: list[str]) -> tuple[str, str]:
        return text, min(map(bare, references), key=lambda own: Levenshtein.distance(text, own))

    pairs = list(map(closest, (bare(draft.text) for draft in drafts), dev.references))
    edits = [Levenshtein.distance(*pair) for pair in pairs]
    scores = DevScores(
        sentences=len(drafts),
        bleu=round(bleu([draft.text for draft in drafts], dev.references, tokenizer), 2),
        bleu_tokenize=tokenizer,
        chrf=round(chrf([draft.text for draft in drafts], dev.references), 2),
        exact=round(100 * edits.count(0) / len(edits), 1),
        edits=round(100 * sum(edits) / (sum(len(real) for _, real in pairs) or 1), 1),
    )
    weights = calibrate(model, drafts, [Levenshtein.normalized_similarity(*pair) for pair in pairs])
    report = model.report | {"dev": asdict(scores)}
    return Assessment(replace(model, confidence_weights=weights, report=report), scores)


def assessed(model: Model, dev: ParallelText, workers: Workers) -> Model:
    """Return the model of `assess`, for a caller that decides nothing by the scores."""
    return assess(model, dev, workers).model
