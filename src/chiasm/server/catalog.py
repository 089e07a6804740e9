"""The models that are served, and which of them a request means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from chiasm.api import Translator
from chiasm.errors import ChiasmError
from chiasm.server.languages import UNDETERMINED, Code
from chiasm.server.refusal import Refusal
from chiasm.text.markup.placeholders import compile_patterns

#: LibreTranslate's word for a source language that the server should work out.
_AUTO = Code("auto")


@dataclass(frozen=True)
class Served:
    folder: str
    translator: Translator
    source: Code
    target: Code
    #: What the translator protects, and so where no sentence may end.
    patterns: Sequence[re.Pattern[str]]

    @property
    def langpair(self) -> str:
        return f"{self.source}|{self.target}"

    @property
    def has_codes(self) -> bool:
        return UNDETERMINED not in (self.source, self.target)

    def covers(self, source: Code, target: Code) -> bool:
        """A side without a code stands for any language."""
        sides = (self.source, self.source if source == _AUTO else source), (self.target, target)
        return all(own == UNDETERMINED or own.language == asked.language for own, asked in sides)


class Catalog:
    def __init__(
        self, translators: Sequence[tuple[str, Translator]], protect: Sequence[str] = ()
    ) -> None:
        """Each translator comes with the name of its folder, for messages."""
        self.models: list[Served] = []
        for folder, translator in translators:
            source, target = (Code.parse(c) if c else UNDETERMINED for c in translator.languages)
            model = Served(folder, translator, source, target, compile_patterns(protect))
            if not model.has_codes and len(translators) > 1:
                raise ChiasmError(
                    f"{folder} has no language codes, so no request could choose it. "
                    "Serve it alone, or train it with --source-lang and --target-lang."
                )
            for other in self.models:
                if other.langpair == model.langpair:
                    raise ChiasmError(
                        f"{other.folder} and {folder} both translate {source} to {target}, so no "
                        "request could choose between them. Serve one on another --port."
                    )
            self.models.append(model)

    def listed_pairs(self) -> list[tuple[Code, Code]]:
        pairs = (
            (source, target)
            for model in self.models
            for source in model.source.spellings
            for target in model.target.spellings
        )
        return list(dict.fromkeys(pairs))

    def find(self, source_code: str, target_code: str) -> Served:
        """The model whose regions are nearest, and of those the first."""
        source, target = Code.parse(source_code), Code.parse(target_code)
        found = [model for model in self.models if model.covers(source, target)]
        if not found:
            raise self._refusal(f"No model translates {source_code:.20} to {target_code:.20}.")
        if len({model.source.language for model in found}) > 1:
            raise self._refusal("Name the source language: this server does not detect it.")
        return min(found, key=lambda m: m.source.distance(source) + m.target.distance(target))

    def find_pair(self, langpair: str | None) -> Served:
        """By `source|target`. A lone model need not be named."""
        if langpair is None and len(self.models) == 1:
            return self.models[0]
        if langpair is None or langpair.count("|") != 1:
            raise self._refusal("Give langpair as two language codes with | between them.")
        return self.find(*langpair.split("|"))

    def _refusal(self, message: str) -> Refusal:
        pairs = ", ".join(model.langpair for model in self.models)
        return Refusal(HTTPStatus.BAD_REQUEST, f"{message} This server has {pairs}.")
