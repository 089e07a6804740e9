"""Trying an engine whose replies are taken whole: what to restyle, when to prefer it, and how far
to trust it. The engine is asked once for each unit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from chiasm.formats.unit import Unit
from chiasm.model.model import Model
from chiasm.training.assessment import DevScores, compared, scores_of
from chiasm.training.tuning_task import TuningTask
from chiasm.translation.drafts import Drafter
from chiasm.translation.replies.examiner import SoundReply
from chiasm.translation.replies.styling import STYLES, Guide
from chiasm.translation.replies.weighing import (
    Signals,
    calibrated_choice,
    calibrated_trust,
    prefers_own,
)

#: In characters, what a style must save. It must also save twice what it costs.
_LEAST_SAVING = 3
_FOLDS = 5


@dataclass(frozen=True)
class _Case:
    """A unit that has a sound reply."""

    place: int
    reply: str
    guide: Guide
    signals: Signals
    references: list[str]


def try_engine(model: Model, task: TuningTask) -> tuple[Model, DevScores, DevScores]:
    """Return the calibrated model, and the scores without the engine and with it.

    Each choice that is scored was learned from other units, so that a weak engine gains no luck.
    """
    dev = task.whole_dev or task.dev
    contexts = dev.contexts or [""] * len(dev.sources)
    units = [Unit(source, context=own) for source, own in zip(dev.sources, contexts, strict=True)]
    lists = Drafter(task.new_line_decoder(model), None).engine_lists
    assert lists is not None
    contests = lists.contests(units, 1, task.workers.jobs_at_once)
    cases = [
        _Case(n, reply.text, lists.examiner.guide(unit, own[0]), reply.signals, dev.references[n])
        for n, (unit, _, _, own, reply) in enumerate(contests)
        if isinstance(reply, SoundReply)
    ]
    cases, styles = _styled(model, cases)
    own_drafts = [contest.own[0].text for contest in contests]
    drafts = own_drafts.copy()
    for fold in range(_FOLDS):
        choice = _choice(model, [case for n, case in enumerate(cases) if n % _FOLDS != fold])
        for case in cases[fold::_FOLDS]:
            if not prefers_own(choice, case.signals):
                drafts[case.place] = case.reply
    pairs = (compared(model, case.reply, case.references) for case in cases)
    similarities = [Levenshtein.normalized_similarity(*pair) for pair in pairs]
    trust = calibrated_trust([case.signals for case in cases], similarities)
    weights = model.confidence_weights | styles | trust | _choice(model, cases)
    before, after = (scores_of(model, texts, dev.references) for texts in (own_drafts, drafts))
    return replace(model, confidence_weights=weights), before, after


def _saving(model: Model, case: _Case, text: str) -> int:
    """Return how many edits fewer than the reply a text needs."""
    before, after = (compared(model, own, case.references) for own in (case.reply, text))
    return Levenshtein.distance(*before) - Levenshtein.distance(*after)


def _styled(model: Model, cases: list[_Case]) -> tuple[list[_Case], dict[str, float]]:
    """Apply each style that pays, and return what it saved."""
    saved = {}
    for name, style in STYLES.items():
        texts = [style(case.reply.strip(), case.guide) for case in cases]
        rows = list(zip(cases, texts, strict=True))
        savings = [_saving(model, case, text) for case, text in rows if text != case.reply.strip()]
        if sum(savings) >= max(_LEAST_SAVING, -sum(min(own, 0) for own in savings)):
            cases, saved[name] = [replace(c, reply=text) for c, text in rows], float(sum(savings))
    return cases, saved


def _choice(model: Model, cases: Sequence[_Case]) -> dict[str, float]:
    return calibrated_choice(
        [case.signals for case in cases],
        [_saving(model, case, case.guide.own) for case in cases],
        [Levenshtein.distance(*compared(model, case.reply, [case.guide.own])) for case in cases],
    )
