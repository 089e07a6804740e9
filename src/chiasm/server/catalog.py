"""The models that are served, and which of them a request means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from chiasm.api import Translator
from chiasm.errors import ChiasmError
from chiasm.server.languages import UNDETERMINED, listed_codes, region_distance
from chiasm.server.refusal import Refusal
from chiasm.text.language_codes import LanguageCode, parse_code
from chiasm.text.markup.placeholders import compile_patterns

#: LibreTranslate's word for a source language that the server should work out.
_AUTO = LanguageCode("auto")


@dataclass(frozen=True)
class ServedModel:
    folder: str
    translator: Translator
    source: LanguageCode
    target: LanguageCode
    #: What the translator protects, and so where no sentence may end.
    patterns: Sequence[re.Pattern[str]]

    @property
    def langpair(self) -> str:
        return f"{self.source}|{self.target}"

    @property
    def has_codes(self) -> bool:
        return UNDETERMINED not in (self.source, self.target)

    def covers(self, source: LanguageCode, target: LanguageCode) -> bool:
        """Tell whether the model translates this pair. A side without a code fits any language."""
        sides = (self.source, self.source if source == _AUTO else source), (self.target, target)
        return all(own == UNDETERMINED or own.language == asked.language for own, asked in sides)


class Catalog:
    def __init__(
        self, translators: Sequence[tuple[str, Translator]], protect: Sequence[str] = ()
    ) -> None:
        """Take each translator with the name of its folder, which is for messages."""
        self.models: list[ServedModel] = []
        for folder, translator in translators:
            source, target = (parse_code(c) if c else UNDETERMINED for c in translator.languages)
            model = ServedModel(folder, translator, source, target, compile_patterns(protect))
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

    def listed_pairs(self) -> list[tuple[LanguageCode, LanguageCode]]:
        pairs = (
            (source, target)
            for model in self.models
            for source in listed_codes(model.source)
            for target in listed_codes(model.target)
        )
        return list(dict.fromkeys(pairs))

    def find(self, source_code: str, target_code: str) -> ServedModel:
        """Return the first of the models for these languages whose regions are nearest."""
        source, target = parse_code(source_code), parse_code(target_code)
        found = [model for model in self.models if model.covers(source, target)]
        if not found:
            raise self._refusal(f"No model translates {source_code:.20} to {target_code:.20}.")
        if len({model.source.language for model in found}) > 1:
            raise self._refusal("Name the source language: this server does not detect it.")
        return min(
            found,
            key=lambda m: region_distance(m.source, source) + region_distance(m.target, target),
        )

    def find_pair(self, langpair: str | None) -> ServedModel:
        """Return the model for `source|target`. A lone model need not be named."""
        if langpair is None and len(self.models) == 1:
            return self.models[0]
        if langpair is None or langpair.count("|") != 1:
            raise self._refusal("Give langpair as two language codes with | between them.")
        return self.find(*langpair.split("|"))

    def _refusal(self, message: str) -> Refusal:
        pairs = ", ".join(model.langpair for model in self.models)
        return Refusal(HTTPStatus.BAD_REQUEST, f"{message} This server has {pairs}.")
