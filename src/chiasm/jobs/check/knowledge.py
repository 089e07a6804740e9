"""Gathering what the checks know, from the user's options and from a model if there is one."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

from chiasm.checks.glossary import missing_terms
from chiasm.checks.knowledge import Knowledge
from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.formats.glossaries import read_glossary
from chiasm.formats.language_pair import LanguagePair
from chiasm.model.folder import open_model
from chiasm.text.glossary import TermFinder
from chiasm.text.language_codes import is_same_language
from chiasm.text.markup.placeholders import compile_patterns
from chiasm.text.modes import learn_language
from chiasm.translation.comparing.comparer import LinkComparer
from chiasm.translation.decoding.setup import set_up
from chiasm.translation.drafting.knowledge import knowledge_of
from chiasm.translation.glossary.term_forms import TermForms
from chiasm.translation.options import TranslateOptions


class Reviewer:
    def __init__(self, model: Path | None, options: TranslateOptions) -> None:
        self._options, self._patterns = options, compile_patterns(options.protect)
        self._of_model = None
        if model:
            setup = set_up(open_model(model), options, Workers())
            comparer = LinkComparer.of(setup.model, self._patterns)
            self._of_model = replace(knowledge_of(setup), comparer=comparer)
            if finder := setup.constraints.terms:
                missing = partial(missing_terms, finder, other_forms=TermForms(setup.model).of)
                self._of_model = replace(self._of_model, missing_terms=missing)
            if comparer is None:
                logging.getLogger("chiasm").warning(
                    f"{model} has no word links, so omissions, additions, misplaced targets and "
                    "unusual terms are not looked for. Train a model of words on your memory."
                )

    @property
    def target_language(self) -> str | None:
        return self._of_model.target_language if self._of_model else None

    def knowledge_for(self, name: str, languages: LanguagePair) -> Knowledge:
        """Return what is known for a file. Refuse one of another language than the model's."""
        if (known := self._of_model) is None:
            known = Knowledge(languages.source, languages.target, self._patterns)
            return self._with_glossary(known, self._options.glossary)
        named, own = languages.target, known.target_language
        if named and own and not is_same_language(named, own):
            raise ChiasmError(
                f"{name} is a translation into {named}, but the model translates into {own}. "
                "Use a model of that language, or leave out --model."
            )
        return known

    def _with_glossary(self, known: Knowledge, path: Path | None) -> Knowledge:
        if path is None:
            return known
        codes = known.source_language, known.target_language
        terms = read_glossary(path, *codes, self._options.glossary_encoding)
        source = learn_language([term.source for term in terms], code=codes[0])[0]
        target = learn_language([term.target for term in terms], code=codes[1])[0]
        return replace(
            known, missing_terms=partial(missing_terms, TermFinder(terms, source, target))
        )
