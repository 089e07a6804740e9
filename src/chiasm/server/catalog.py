"""The models that are served, and which of them a request means."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus

from chiasm.api.basics import ChiasmError
from chiasm.api.serving import LanguageCode, parse_code, version_of
from chiasm.api.translator import Translator
from chiasm.server.languages import UNDETERMINED, code_distance, listed_codes
from chiasm.server.refusal import Refusal

#: LibreTranslate's word for a source language that the server should work out.
AUTO = LanguageCode("auto")


@dataclass(frozen=True)
class ServedModel:
    folder: str
    translator: Translator
    source: LanguageCode
    target: LanguageCode

    @property
    def langpair(self) -> str:
        return f"{self.source}|{self.target}"

    @cached_property
    def version(self) -> str:
        return version_of(self.translator)

    @property
    def has_codes(self) -> bool:
        return UNDETERMINED not in (self.source, self.target)

    def covers(self, source: LanguageCode, target: LanguageCode) -> bool:
        """Tell whether the model translates this pair. A side without a code fits any language."""
        sides = (self.source, self.source if source == AUTO else source), (self.target, target)
        return all(own == UNDETERMINED or own.language == asked.language for own, asked in sides)

    def distance(self, source: LanguageCode, target: LanguageCode) -> int:
        by_source = 0 if source == AUTO else code_distance(self.source, source)
        return by_source + code_distance(self.target, target)


def _check_distinct(models: Sequence[ServedModel]) -> None:
    for place, model in enumerate(models):
        if not model.has_codes and len(models) > 1:
            raise ChiasmError(
                f"{model.folder} has no language codes, so no request could choose it. "
                "Serve it alone, or train it with --source-lang and --target-lang."
            )
        for other in models[:place]:
            if other.langpair == model.langpair:
                raise ChiasmError(
                    f"{other.folder} and {model.folder} both translate {model.source} to "
                    f"{model.target}, so no request could choose between them. "
                    "Serve one on another --port."
                )


class Catalog:
    def __init__(self, translators: Sequence[tuple[str, Translator]]) -> None:
        """Take each translator with the name of its folder, which is for messages."""
        self.models = [self._served(*named) for named in translators]
        _check_distinct(self.models)

    def replace(self, folder: str, translator: Translator) -> None:
        """Serve another translator for this folder, unless its languages clash with the rest."""
        models = [
            self._served(folder, translator) if m.folder == folder else m for m in self.models
        ]
        _check_distinct(models)
        self.models = models

    def _served(self, folder: str, translator: Translator) -> ServedModel:
        source, target = (parse_code(c) if c else UNDETERMINED for c in translator.languages)
        return ServedModel(folder, translator, source, target)

    def listed_pairs(self) -> list[tuple[LanguageCode, LanguageCode]]:
        pairs = (
            (source, target)
            for model in self.models
            for source in listed_codes(model.source)
            for target in listed_codes(model.target)
        )
        return list(dict.fromkeys(pairs))

    def candidates(self, source_code: str, target_code: str) -> list[ServedModel]:
        """Return the first of the nearest models for each source language that fits.

        Only `auto` fits more than one.
        """
        source, target = parse_code(source_code), parse_code(target_code)
        found = [model for model in self.models if model.covers(source, target)]
        if not found:
            raise self._refusal(f"No model translates {source_code:.20} to {target_code:.20}.")
        nearest: dict[LanguageCode | None, ServedModel] = {}
        for model in sorted(found, key=lambda model: model.distance(source, target)):
            nearest.setdefault(model.source if source == AUTO else None, model)
        return list(nearest.values())

    def find(self, source_code: str, target_code: str) -> ServedModel:
        model, *others = self.candidates(source_code, target_code)
        if any(other.source.language != model.source.language for other in others):
            raise self._refusal("Name the source language: this route does not detect it.")
        return model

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
