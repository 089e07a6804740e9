"""BLEU, chrF, chrF++ and TER from sacreBLEU, and their differences from a baseline."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Float64s
from chiasm.metrics.significance import Interval, Score, interval, p_value

_Found = TypeVar("_Found")

#: In words. TER's edit distance has a table of the one length by the other.
LONGEST_FOR_TER = 5000

_KANA = re.compile("[\u3041-\u30ff]")
_HAN = re.compile("[\u3400-\u9fff]")


@dataclass(frozen=True)
class _Measurement:
    """One of sacreBLEU's metrics, which holds the references, applied to one system's output."""

    metric: Any
    hypotheses: list[str]

    @cached_property
    def statistics(self) -> Float64s:
        """Return a row of statistics per line. They add up, so a resample needs no new matching."""
        return np.array(self.metric._extract_corpus_statistics(self.hypotheses, None), np.float64)

    def result(self) -> Any:
        return self.metric._compute_score_from_stats(self.statistics.sum(axis=0).tolist())

    def scores(self, totals: Float64s) -> Float64s:
        return np.array([self.metric._compute_score_from_stats(t).score for t in totals.tolist()])


@dataclass(frozen=True)
class Scores:
    """Corpus scores in percent. Higher is better, except for TER."""

    bleu: float
    chrf: float
    #: Of 1-grams to 4-grams, in percent.
    precisions: tuple[float, ...]
    brevity_penalty: float
    #: The hypotheses' length over the references'.
    length_ratio: float
    #: sacreBLEU's record of its settings, for `bleu`, `chrf`, `ter` and `chrfpp`.
    signatures: dict[str, str]
    baseline: "Scores | None"
    _measurements: dict[str, _Measurement] = field(repr=False, compare=False)
    _references: list[Any] = field(repr=False, compare=False)
    _seed: int = field(repr=False, compare=False)

    @cached_property
    def chrfpp(self) -> float:
        """chrF++ (Popović 2017), which also counts words and pairs of words."""
        return self._measurements["chrfpp"].result().score

    @cached_property
    def ter(self) -> float:
        """The translation edit rate.

        It is computed on first use, because it is slow on long sentences.
        """
        self._check_lengths()
        return self._measurements["ter"].result().score

    @cached_property
    def p_values(self) -> dict[str, float]:
        """For each metric: how often chance gives such a gap to the baseline, in either direction.

        The test is paired approximate randomisation. Empty without a baseline. Computed on first
        use, because it needs TER.
        """
        return self._against_baseline(p_value)

    @cached_property
    def intervals(self) -> dict[str, Interval | None]:
        """For each metric: the 95% interval `(low, high)` of this score less the baseline's.

        It comes from the paired bootstrap, and is `None` for fewer than 10 lines. Empty without a
        baseline. Computed on first use, because it needs TER.
        """
        return self._against_baseline(interval)

    def _against_baseline(
        self, compare: Callable[[Float64s, Float64s, Score, int], _Found]
    ) -> dict[str, _Found]:
        if self.baseline is None:
            return {}
        self._check_lengths()
        theirs = self.baseline._measurements
        return {
            name: compare(ours.statistics, theirs[name].statistics, ours.scores, self._seed)
            for name, ours in self._measurements.items()
        }

    def _check_lengths(self) -> None:
        systems = [
            scores._measurements["ter"].hypotheses for scores in (self, self.baseline or self)
        ]
        for number, lines in enumerate(zip(*systems, *self._references, strict=True), 1):
            length = max(len(line.split()) for line in lines if line is not None)
            if length > LONGEST_FOR_TER:
                raise ChiasmError(
                    f"Line {number} has {length:,} words, and the limit for TER is "
                    f"{LONGEST_FOR_TER:,}. Put each sentence on a line of its own."
                )


def evaluate(
    hypotheses: Sequence[str],
    references: Sequence[str | Sequence[str]],
    *,
    baseline: Sequence[str] | None = None,
    tokenize: str | None = None,
    seed: int = 0,
) -> Scores:
    """Score translations. Each has one reference or a list of them, whose length may vary.

    `baseline` is another system's translation of the same lines. `tokenize` names one of
    sacreBLEU's tokenizers for BLEU; the default is `13a`.
    """
    from sacrebleu import CHRF, TER

    streams = _streams(references)
    lines = _checked(hypotheses, "translation", len(references))
    baseline_lines = None if baseline is None else _checked(baseline, "baseline", len(references))
    metrics = {
        "bleu": _bleu_metric(streams, tokenize),
        "chrf": CHRF(references=streams),
        "ter": TER(references=streams),
        "chrfpp": CHRF(word_order=2, references=streams),
    }
    score = partial(_score, metrics, streams, seed)
    return score(lines, None if baseline_lines is None else score(baseline_lines, None))


def bleu(
    hypotheses: Sequence[str],
    references: Sequence[str | Sequence[str]],
    tokenize: str | None = None,
) -> float:
    """Return the `bleu` of `evaluate`, without the work for the other scores."""
    streams = _streams(references)
    lines = _checked(hypotheses, "translation", len(references))
    return _Measurement(_bleu_metric(streams, tokenize), lines).result().score


def chrf(hypotheses: Sequence[str], references: Sequence[str | Sequence[str]]) -> float:
    """Return the `chrf` of `evaluate`, without the work for the other scores."""
    from sacrebleu import CHRF

    lines = _checked(hypotheses, "translation", len(references))
    return _Measurement(CHRF(references=_streams(references)), lines).result().score


def _score(
    metrics: dict[str, Any],
    streams: list[Any],
    seed: int,
    lines: list[str],
    baseline: Scores | None,
) -> Scores:
    measurements = {name: _Measurement(metric, lines) for name, metric in metrics.items()}
    result = measurements["bleu"].result()
    return Scores(
        bleu=result.score,
        chrf=measurements["chrf"].result().score,
        precisions=tuple(result.precisions),
        brevity_penalty=result.bp,
        length_ratio=float(result.ratio),
        signatures={name: str(metric.get_signature()) for name, metric in metrics.items()},
        baseline=baseline,
        _measurements=measurements,
        _references=streams,
        _seed=seed,
    )


def _streams(references: Sequence[str | Sequence[str]]) -> list[Any]:
    """Return the references in sacreBLEU's layout: all first references, then all second ones or
    `None`, and so on.
    """
    if isinstance(references, str):
        raise ChiasmError("The references are one string. Give a list with an entry per line.")
    rows = [[entry] if isinstance(entry, str) else list(entry) for entry in references]
    if not rows:
        raise ChiasmError("There are no reference lines. Give at least one line to score.")
    for line, row in enumerate(rows, 1):
        if not row or not all(isinstance(reference, str) for reference in row):
            raise ChiasmError(f"Line {line} has no reference. Give a string or a list of strings.")
    return list(zip_longest(*rows))


def _checked(hypotheses: Sequence[str], role: str, expected: int) -> list[str]:
    if isinstance(hypotheses, str) or not all(isinstance(line, str) for line in hypotheses):
        raise ChiasmError(f"The {role} must be a list of strings, one per line.")
    if len(hypotheses) != expected:
        raise ChiasmError(
            f"The {role} has {len(hypotheses)} lines, but the references have {expected}. "
            "Each line needs its own reference, or its own list of references."
        )
    return list(hypotheses)


def _bleu_metric(streams: list[Any], tokenize: str | None) -> Any:
    from sacrebleu import BLEU

    if tokenize is None:
        _warn_of_unspaced_text("".join(filter(None, streams[0])))
    elif tokenize not in BLEU.TOKENIZERS:
        names = ", ".join(BLEU.TOKENIZERS)
        raise ChiasmError(f"sacreBLEU has no tokenizer {tokenize!r}. Use one of {names}.")
    try:
        return BLEU(tokenize=tokenize, force=tokenize == "none", references=streams)
    except (ImportError, OSError, RuntimeError) as error:
        remedy = " ".join(str(error).split())
        raise ChiasmError(f"sacreBLEU cannot load its tokenizer {tokenize!r}: {remedy}") from error


def _warn_of_unspaced_text(text: str) -> None:
    kana, han = len(_KANA.findall(text)), len(_HAN.findall(text))
    if 2 * (kana + han) > sum(map(str.isalpha, text)):
        language, name = ("Japanese", "ja-mecab") if 10 * kana > han else ("Chinese", "zh")
        logging.getLogger("chiasm").warning(
            "The references look %s, which BLEU's default tokenizer cannot split into words. "
            "Use --tokenize %s or char, or none if the text is already segmented.",
            language,
            name,
        )
