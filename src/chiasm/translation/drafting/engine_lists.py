"""N-best lists in which an engine's reply competes, whole, with the grammar's drafts.

The engine is asked once for each unit as it was typed. The grammar drafts the same unit sentence by
sentence: that is the second opinion, and the draft if the reply is refused.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from chiasm.checks.reading import readings_of
from chiasm.engines.engine import Engine, Reply
from chiasm.formats.unit import Unit
from chiasm.text.markup.branching import branching_of
from chiasm.text.trees.tree import Tree
from chiasm.translation.corrections.learned_pairs import LearnedPairs
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.source import LONGEST_SENTENCE
from chiasm.translation.drafting.checked import CheckedLists
from chiasm.translation.drafting.exact_match import whole_reply
from chiasm.translation.drafting.joined import joined_translations
from chiasm.translation.drafting.sentences import BLANK, SentenceLists
from chiasm.translation.paragraphs import Paragraph, ParagraphSplitter
from chiasm.translation.replies.examiner import Examiner, SoundReply
from chiasm.translation.replies.questions import question_of
from chiasm.translation.replies.weighing import confidence_in_reply, prefers_own
from chiasm.translation.result import Refusal, Translation


class Contest(NamedTuple):
    unit: Unit
    paragraph: Paragraph
    #: The grammar's best draft of each sentence, and its n-best list of the whole.
    pieces: list[Translation]
    own: list[Translation]
    #: None if the engine was not asked.
    reply: SoundReply | Refusal | None = None


class EngineLists:
    """Safe to share between threads."""

    def __init__(
        self,
        engine: Engine,
        line_decoder: LineDecoder,
        learned: LearnedPairs,
        sentences: SentenceLists,
        checked: CheckedLists,
    ) -> None:
        self._engine, self._model, self._learned = engine, line_decoder.model, learned
        self._sentences, self._checked = sentences, checked
        patterns = line_decoder.setup.constraints.patterns
        self._splitter = ParagraphSplitter.for_model(self._model, patterns)
        self.examiner = Examiner(line_decoder, sentences.forms)

    def nbest(
        self,
        units: Sequence[Unit],
        k: int,
        threads: int,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
    ) -> Iterator[list[Translation]]:
        for contest in self.contests(units, k, threads, first_line, trees):
            yield self._ranked(contest)[:k]

    def contests(
        self,
        units: Sequence[Unit],
        k: int,
        threads: int,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
    ) -> list[Contest]:
        """Draft the units, ask the engine for all that need it at once, and examine its replies."""
        contests = list(self._drafted(units, k, threads, first_line, trees))
        line_decoder = self._sentences.line_decoder()
        questions = {
            place: question_of(own.unit, own.paragraph.sentences, line_decoder)
            for place, own in enumerate(contests)
            if self._needs_engine(own)
        }
        distinct = list(dict.fromkeys(questions.values()))
        answers = self._engine.translate(distinct) if distinct else []
        replies = dict(zip(distinct, answers, strict=True))
        for place, question in questions.items():
            contest, [reply, *_] = contests[place], replies[question] or [Reply("")]
            examined = self.examiner.examine(contest.unit, reply, contest.own[0])
            contests[place] = contest._replace(reply=examined)
        return contests

    def split(self, unit: Unit) -> Paragraph:
        """Return the sentences that the grammar drafts."""
        return self._splitter.split_unit(unit, self._sentences.matches.has)

    def _drafted(
        self,
        units: Sequence[Unit],
        k: int,
        threads: int,
        first_line: int,
        trees: Sequence[Tree] | None,
    ) -> Iterator[Contest]:
        """Draft by the grammar. A line that has a tree is one sentence."""
        paragraphs = [
            self.split(unit)
            if trees is None and isinstance(unit.source, str) and unit.source.strip()
            else Paragraph(self._splitter, "", [unit.source], [""], "")
            for unit in units
        ]
        rest, pieces = list(units), list[Unit]()
        for place, (unit, paragraph) in enumerate(zip(units, paragraphs, strict=True)):
            if paragraph.sentences != [unit.source]:
                rest[place] = BLANK
                pieces += [replace(unit, source=sentence) for sentence in paragraph.sentences]
                long = [own for own in paragraph.sentences if len(own) > LONGEST_SENTENCE]
                for sentence in long:  # any refusal should name the unit's line
                    self._sentences.line_decoder().read([sentence], first_line + place)
        piece_lists = self._checked.nbest(pieces, k, threads, 1, None)
        lists = self._checked.nbest(rest, k, threads, first_line, trees)
        for unit, paragraph, found in zip(units, paragraphs, lists, strict=True):
            own = [found]
            if paragraph.sentences != [unit.source]:
                own = list(islice(piece_lists, len(paragraph.sentences)))
                found = self._joined(unit, paragraph, own)
            yield Contest(unit, paragraph, [best for best, *_ in own], found)

    def _joined(
        self, unit: Unit, paragraph: Paragraph, lists: Sequence[list[Translation]]
    ) -> list[Translation]:
        model = self._sentences.line_decoder().model  # it has a weight for corrections
        return joined_translations(model, unit.source, paragraph.joined, lists)

    def _needs_engine(self, contest: Contest) -> bool:
        """An exact match needs none, and nor does a text without words."""
        unit, language = contest.unit, self._model.source.language
        if unit.is_verbatim or language.copied.has_value(unit.source):
            return False
        if not any(map(str.isalpha, readings_of(unit)[0].prose)):
            return False
        return contest.own[0].origin == "decoder" and not all(self._are_matched(contest))

    def _are_matched(self, contest: Contest) -> list[bool]:
        sentences = (replace(contest.unit, source=own) for own in contest.paragraph.sentences)
        return list(map(self._sentences.matches.has, sentences))

    def _ranked(self, contest: Contest) -> list[Translation]:
        unit, _, _, own, reply = contest
        if not isinstance(reply, SoundReply):
            own[0].refusal = reply
            return own
        if self._overrules_a_branch(unit, reply.text):
            return own
        theirs = self._translation(unit.source, reply.text, reply, own[0])
        if len(contest.pieces) > 1 and any(matched := self._are_matched(contest)):
            theirs = self._around_matches(contest, reply, matched)
        theirs.second_opinion = own[0]
        others = [result for result in own if result.text != theirs.text]
        is_second = prefers_own(self._model.confidence_weights, reply.signals)
        if is_second and others[:1] == own[:1] and not own[0].errors:
            return [others[0], theirs, *others[1:]]
        return [theirs, *(result for result in others if not result.errors)]

    def _translation(
        self, source: str, text: str, reply: SoundReply, own: Translation
    ) -> Translation:
        confidence = confidence_in_reply(self._model.confidence_weights, reply.signals)
        make_rule = partial(self._learned.whole_rule, source, text)
        found = whole_reply(self._model, source, text, make_rule, own.match, confidence)
        found.faults = reply.warnings
        return found

    def _around_matches(
        self, contest: Contest, reply: SoundReply, matched: Sequence[bool]
    ) -> Translation:
        """Keep each sentence's exact match. If the reply has other sentences, ask for each."""
        unit, paragraph, pieces, *_ = contest
        splitter = replace(paragraph.splitter, source_language=self._model.target.language.code)
        texts = replace(splitter, is_known=lambda _: False).split(reply.text).sentences
        if len(texts) == len(pieces):
            rows = zip(paragraph.sentences, texts, pieces, matched, strict=True)
            lists = [
                [own if is_matched else self._translation(source, text, reply, own)]
                for source, text, own, is_matched in rows
            ]
            [whole] = self._joined(unit, paragraph, lists)
            if self.examiner.has_no_errors(replace(unit, target=whole.text)):
                return whole
        sentences = [replace(unit, source=own) for own in paragraph.sentences]
        return self._joined(unit, paragraph, list(self.nbest(sentences, 1, 1)))[0]

    def _overrules_a_branch(self, unit: Unit, text: str) -> bool:
        """Say whether a reply lacks the correction of one of a message's branches."""
        message = branching_of(unit.source)
        with self._learned.lock:
            taught = list(map(self._learned.target_of, message.texts())) if message else []
        return any(target is not None and target not in text for target in taught)
