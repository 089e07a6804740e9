"""Making a sound text of an engine's reply, or saying why there is none."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from chiasm.checks.comparison import Comparison
from chiasm.checks.fault import Fault
from chiasm.checks.glossary import missing_terms
from chiasm.checks.table import faults_of
from chiasm.engines.engine import Reply
from chiasm.formats.unit import Unit
from chiasm.text.form.conventions import Conventions
from chiasm.translation.comparing.comparer import LinkComparer
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.unit_decoder import UnitDecoder
from chiasm.translation.drafting.knowledge import knowledge_of
from chiasm.translation.glossary.term_forms import TermForms
from chiasm.translation.replies import mending, screening
from chiasm.translation.replies.asides import has_aside
from chiasm.translation.replies.styling import STYLES, Guide
from chiasm.translation.replies.weighing import Signals, signals_of
from chiasm.translation.result import Refusal, Translation

#: A person's text may rightly get these warnings. A reply that gets one has gone wrong.
_GRAVE_WARNINGS = ("repeats", "paired-marks", "untranslated", "emphasis", "tags")


class SoundReply(NamedTuple):
    text: str
    warnings: list[Fault]
    signals: Signals


class Examiner:
    """Safe to share between threads."""

    def __init__(self, line_decoder: LineDecoder, forms: TermForms) -> None:
        self._model, self._forms = line_decoder.model, forms
        self._terms = line_decoder.setup.constraints.terms
        self._knowledge = knowledge_of(line_decoder.setup)
        self._decoder = UnitDecoder(line_decoder, forms)

    def examine(self, unit: Unit, reply: Reply, own: Translation) -> SoundReply | Refusal:
        """`own` is the grammar's draft of the unit."""
        source, text = unit.source, screening.unwrapped(reply.text, unit.source)
        if reply.is_cut:
            return "cut short"
        if not any(map(str.isalnum, text)):
            return "empty"
        if screening.is_echo(text, source, own, self._model):
            return "untranslated"
        if screening.is_loop(text, source):
            return "looping"
        if screening.is_chatter(text, source, own.text, self._model):
            return "chatter"
        if (mended := self._mended(unit, text, own)) is None:
            return "faulty"
        text, comparison = mended.target, self._compared(mended)
        if text != own.text:
            if has_aside(text, source, own.text, self._model, comparison):
                return "chatter"
            if screening.is_cut_short(text, source, own, comparison):
                return "cut short"
            if comparison and screening.says_more(comparison):
                return "chatter"
        comparisons = comparison, self._compared(replace(unit, target=own.text))
        signals = signals_of(self._model, text, own, comparisons)
        return SoundReply(text, faults_of(mended, self._knowledge), signals)

    def has_no_errors(self, unit: Unit) -> bool:
        return not any(fault.is_error for fault in faults_of(unit, self._knowledge))

    def guide(self, unit: Unit, own: Translation) -> Guide:
        conventions = self._model.target.language.conventions or Conventions()
        return Guide(own.text.strip(), conventions, self._knowledge.patterns + unit.patterns)

    def _mended(self, unit: Unit, text: str, own: Translation) -> Unit | None:
        """Return the unit with the text as its target, changed as little as will make it sound."""
        guide = self.guide(unit, own)
        for name, style in STYLES.items():
            if name in self._model.confidence_weights and not own.errors:
                text = style(text, guide)
        if (honoured := self._with_terms(replace(unit, target=text))) is None:
            return None
        excused = {fault.check for fault in own.faults if not fault.is_error}

        def finished(text: str) -> tuple[Unit, list[Fault]]:
            text = mending.with_no_break_spaces(text, guide.conventions, guide.patterns)
            done = replace(unit, target=mending.with_outer_space(text, unit.source))
            marked = mending.with_source_accelerator(done, self._model, self._knowledge)
            done = replace(done, target=marked)
            found = faults_of(done, self._knowledge)
            return done, [
                f
                for f in found
                if f.is_error or (_is_grave(f, unit.source) and f.check not in excused)
            ]

        done, faults = finished(mending.with_digits_of_names(honoured, unit.source))
        if not faults:
            return done
        tries = map(finished, mending.repairs(done, faults, own.text))
        return next((repaired for repaired, left in tries if not left), None)

    def _with_terms(self, unit: Unit) -> str | None:
        """A term may have an ending that the memory has never seen."""
        if self._terms is None or self._decoder.is_honoured(unit, unit.target):
            return unit.target
        if not missing_terms(self._terms, unit, self._forms.of):
            return unit.target
        return self._decoder.amended(unit, unit.target)

    def _compared(self, unit: Unit) -> Comparison | None:
        return self._comparer.compare(unit) if self._comparer else None

    @cached_property
    def _comparer(self) -> LinkComparer | None:
        return LinkComparer.of(self._model, self._knowledge.patterns)


def _is_grave(warning: Fault, source: str) -> bool:
    """A number that is missing may be spelled out, but a new one is made up. Code must stay."""
    if warning.check == "names" and warning.source_span:
        return "`" in source[slice(*warning.source_span)]
    is_new_number = warning.check == "amounts" and warning.target_span is not None
    return is_new_number or warning.check in _GRAVE_WARNINGS
