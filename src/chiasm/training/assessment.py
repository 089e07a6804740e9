"""What a model's drafts of held-out text are worth: the report, and the weights of confidence."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from chiasm.execution.workers import Workers
from chiasm.metrics.evaluation import bleu, chrf
from chiasm.model.model import Model
from chiasm.training.parallel_text import ParallelText
from chiasm.translation.confidence import calibrate
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.result import Translation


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


def compared(model: Model, text: str, references: Sequence[str]) -> tuple[str, str]:
    """Return a draft and its closest reference, both without accelerators."""
    language = model.target.language
    draft, *reals = (language.without_accelerator(own)[0].strip() for own in (text, *references))
    return draft, min(reals, key=lambda real: Levenshtein.distance(draft, real))


def scores_of(model: Model, texts: list[str], references: list[list[str]]) -> DevScores:
    pairs, tokenizer = list(map(partial(compared, model), texts, references)), bleu_tokenizer(model)
    edits = [Levenshtein.distance(*pair) for pair in pairs]
    return DevScores(
        sentences=len(texts),
        bleu=round(bleu(texts, references, tokenizer), 2),
        bleu_tokenize=tokenizer,
        chrf=round(chrf(texts, references), 2),
        exact=round(100 * edits.count(0) / len(edits), 1),
        edits=round(100 * sum(edits) / (sum(len(real) for _, real in pairs) or 1), 1),
    )


def assess(model: Model, drafts: list[Translation], dev: ParallelText) -> Assessment:
    """Score the model's drafts of `dev`, and calibrate the confidence on them."""
    texts = [draft.text for draft in drafts]
    scores = scores_of(model, texts, dev.references)
    pairs = map(partial(compared, model), texts, dev.references)
    weights = calibrate(model, drafts, [Levenshtein.normalized_similarity(*pair) for pair in pairs])
    report = model.report | {"dev": asdict(scores)}
    return Assessment(replace(model, confidence_weights=weights, report=report), scores)


def assessed(model: Model, dev: ParallelText, workers: Workers) -> Model:
    """Translate `dev`, and return the model of `assess`."""
    drafts = LineDecoder.of(model, workers=workers).translate(dev.sources, workers.jobs_at_once)
    return assess(model, drafts, dev).model
