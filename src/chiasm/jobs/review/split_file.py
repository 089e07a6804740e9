"""A file as a list of sentences, and its units' targets from theirs. It needs no model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from chiasm.formats.draft import Draft, combined
from chiasm.formats.file import File
from chiasm.formats.unit import State, Unit
from chiasm.translation.paragraphs import Paragraph


@dataclass(frozen=True)
class SplitFile:
    file: File
    #: How to divide each unit that is to be translated, by its id.
    paragraphs: Mapping[str, Paragraph]

    @cached_property
    def by_unit(self) -> dict[str, list[Unit]]:
        """Each unit's sentences, with empty targets. `12.1` is the first of the twelfth unit."""
        return {
            unit.id: [
                replace(unit, source=text, target="", state=State.EMPTY, id=f"{number}.{place}")
                for place, text in enumerate(self.paragraphs[unit.id].sentences, 1)
            ]
            for number, unit in enumerate(self.file.units, 1)
            if unit.id in self.paragraphs
        }

    @property
    def sentences(self) -> Iterator[Unit]:
        return (sentence for own in self.by_unit.values() for sentence in own)

    def joined(self, targets: Mapping[str, str | Draft]) -> dict[str, str | Draft]:
        """Return what to write for each unit of which a sentence has a target, by their ids.

        A sentence without one stays as it is. A unit is finished only if all its sentences are.
        """
        joined: dict[str, str | Draft] = {}
        for id, sentences in self.by_unit.items():
            if any(sentence.id in targets for sentence in sentences):
                own = [targets.get(sentence.id, Draft("")) for sentence in sentences]
                text = self.paragraphs[id].joined(list(map(str, own)))
                drafts = [target for target in own if isinstance(target, Draft)]
                joined[id] = combined(drafts, text) if drafts else text
        return joined
