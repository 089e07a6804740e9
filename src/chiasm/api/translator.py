"""`chiasm.Translator`."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeAlias, cast

from typing_extensions import Self

from chiasm.api.checking import checked
from chiasm.api.language_model import LanguageModel
from chiasm.errors import ChiasmError
from chiasm.execution.threads import thread_count
from chiasm.explain.concordance import Concordance, concordance
from chiasm.jobs.count.report import Count
from chiasm.model.corrections import Correction
from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.model.parts.base_engine import at_server
from chiasm.model.rules import WrittenRule, find_rules
from chiasm.text.reading import iter_lines
from chiasm.text.trees.parsers import read_one_tree
from chiasm.toolkits.textbook_rules import is_textbook_rule
from chiasm.toolkits.written_grammar import model_of_rules, with_unweighted_features
from chiasm.training.parallel_text import FilePath
from chiasm.translation.decoding.weighing import weighted_line_decoder
from chiasm.translation.drafts import Drafter
from chiasm.translation.forest import Forest
from chiasm.translation.options import TranslateOptions
from chiasm.translation.result import Translation as Translation

Features: TypeAlias = Mapping[str, Callable[[Translation], float]]
RuleFeatures: TypeAlias = Mapping[str, Callable[[WrittenRule], float]]


class Translator:
    """A model folder, opened. One translator may serve many threads at once.

    `weights` replaces some of the model's, by name. `features` adds functions of a translation,
    which rerank the search's best, and `rule_features` functions of a rule, which steer the search.

    A higher `pop_limit` searches more widely and more slowly; the default is the model's own.
    With `keep_unknown` every unknown word is copied: none is split, stemmed or left out.
    `glossary` names a file of terms, in `encoding`, that are always used. Text that matches one of
    the regular expressions in `protect` comes through unchanged. `base` is the URL at which the
    engine of a model that was trained with a chat server may be asked.
    """

    @checked
    def __init__(
        self,
        folder: FilePath,
        *,
        weights: Mapping[str, float] | None = None,
        features: Features | None = None,
        rule_features: RuleFeatures | None = None,
        pop_limit: int | None = None,
        keep_unknown: bool = False,
        glossary: FilePath | None = None,
        protect: str | Sequence[str | re.Pattern[str]] = (),
        encoding: str = "utf-8",
        base: str | None = None,
    ) -> None:
        options = TranslateOptions(
            pop_limit,
            keep_unknown,
            None if glossary is None else Path(glossary),
            [protect] if isinstance(protect, str) else list(cast(Sequence[str], protect)),
            encoding,
            dict(features or {}),
            dict(rule_features or {}),
            base=base,
        )
        self._open(Path(folder), options, dict(weights or {}))
        _warn_of_unweighted(options, weights or {})

    @classmethod
    @checked
    def from_rules(
        cls,
        rules: FilePath | Sequence[str],
        weights: Mapping[str, float] | None = None,
        *,
        lm: FilePath | LanguageModel | None = None,
        features: Features | None = None,
        rule_features: RuleFeatures | None = None,
        pop_limit: int | None = None,
        encoding: str = "utf-8",
    ) -> Self:
        """Make a translator of rules such as `[X] ||| [X,1] de [X,2] ||| [X,2] of [X,1] ||| p=-1`.

        A rule may also be written as in a textbook: `X -> <X1 de X2, X2 of X1> p=-1`.

        `rules` is a list of lines, their text, or a file in `encoding`. Without `weights`, each of
        their features weighs 1. `lm` is a `LanguageModel`, or what one is opened from.
        """
        if lm is not None and not isinstance(lm, LanguageModel):
            lm = LanguageModel(lm)
        model = model_of_rules(*_lines_of(rules, encoding), lm._for_rules() if lm else None)
        options = TranslateOptions(
            pop_limit,
            features=dict(features or {}),
            rule_features=dict(rule_features or {}),
            tries_every_span=True,
        )
        translator = cls.__new__(cls)
        chosen = {} if weights is None else with_unweighted_features(model, weights)
        translator._open(model, options, chosen)
        _warn_of_unweighted(options, chosen)
        return translator

    def _open(
        self, origin: Path | Model, options: TranslateOptions, weights: dict[str, float]
    ) -> None:
        model, folder = (open_model(origin), origin) if isinstance(origin, Path) else (origin, None)
        model = at_server(model, options.base)
        self._drafter = Drafter(weighted_line_decoder(model, options, weights), folder)
        options = replace(options, glossary=options.glossary and options.glossary.absolute())
        self._options = options
        self._recipe = folder.absolute() if folder else model, options, weights

    def __getstate__(self) -> tuple[Any, ...]:
        """A pickle holds what the translator was opened from, and opens it again."""
        return self._recipe

    def __setstate__(self, recipe: tuple[Any, ...]) -> None:
        self._open(*recipe)

    @property
    def languages(self) -> tuple[str | None, str | None]:
        """The codes of the source and the target language, where training knew them."""
        return self._drafter.languages

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each feature, by name."""
        return dict(self._drafter.line_decoder().model.weights)

    @property
    def report(self) -> dict[str, Any]:
        """What training recorded. Its keys may change between releases."""
        return dict(self._drafter.model.report)

    @checked
    def translate(
        self, sentence: str, *, prefix: str | None = None, trees: str | None = None
    ) -> Translation:
        """Translate a sentence. The text starts with exactly `prefix`, if one is given.

        `trees` is the sentence's parse in brackets, for a model tuned with trees.
        """
        if prefix:
            tree = None if trees is None else read_one_tree(trees, "Tree 1")
            return self._drafter.complete(sentence, prefix, tree)
        return self.translate_batch([sentence], 1, trees=None if trees is None else [trees])[0]

    @checked
    def translate_batch(
        self,
        lines: Iterable[str],
        threads: int | None = None,
        *,
        trees: Iterable[str | None] | None = None,
    ) -> list[Translation]:
        """Return one result per line, in order. By default every core is used.

        `trees` has each line's parse in brackets, or `None` where there is none.
        """
        if isinstance(lines, str):
            raise ChiasmError("translate_batch takes a list of lines. For one, use translate.")
        if isinstance(trees, str):
            raise ChiasmError("translate_batch takes a list of trees, one for each line.")
        parses = None
        if trees is not None:
            parses = [read_one_tree(tree, f"Tree {n}") for n, tree in enumerate(trees, 1)]
        return self._drafter.translate(list(lines), thread_count(threads), parses)

    @checked
    def translate_file(
        self,
        path: FilePath,
        output: FilePath,
        *,
        format: str | None = None,
        encoding: str = "utf-8",
        threads: int | None = None,
        min_confidence: Annotated[float, "a number from 0 to 1"] = 0.0,
        redraft: bool = False,
        overwrite: bool = False,
    ) -> None:
        """Translate a file or folder into `output`, as `chiasm translate` does.

        A unit whose draft has a lower confidence than `min_confidence` is left untranslated.
        An existing output is updated, and what people wrote in it stays. With `redraft`, stale
        and unreviewed translations are replaced too, and with `overwrite` an edited document.
        """
        from chiasm.jobs.drafting import Threshold
        from chiasm.jobs.fill.folder import fill
        from chiasm.jobs.fill.job import Job

        job = Job(
            Path(path),
            Path(output),
            self.languages,
            drafter=self._drafter,
            encoding=encoding,
            threads=thread_count(threads),
            threshold=Threshold(min_confidence),
            redraft=redraft,
            overwrite=overwrite,
            format_name=format,
        )
        fill(job)

    @checked
    def count(
        self,
        path: FilePath,
        *,
        format: str | None = None,
        redraft: bool = False,
        encoding: str = "utf-8",
        threads: int | None = None,
    ) -> Count:
        """Count the words of a file or folder by their matches, as `chiasm count` does."""
        from chiasm.jobs.count.job import count_path
        from chiasm.jobs.fill.job import Job

        job = Job(
            None,
            None,
            self.languages,
            drafter=self._drafter,
            encoding=encoding,
            threads=thread_count(threads),
            redraft=redraft,
            format_name=format,
        )
        return count_path(job, Path(path))

    @checked
    def nbest(self, sentence: str, n: int) -> list[Translation]:
        """Return up to `n` distinct translations, best first."""
        return next(self._drafter.nbest([sentence], n, threads=1))

    @checked
    def force(self, source: str, target: str) -> Translation | None:
        """Return the best derivation of exactly this target, or None if the rules have none."""
        return self._drafter.force(source, target)

    @checked
    def forest(self, sentence: str) -> Forest:
        """Return all that the search built and kept for a sentence, as a hypergraph."""
        return self._drafter.forest(sentence)

    @checked
    def rules(self, source: str | None = None) -> Iterator[WrittenRule]:
        """Yield all rules, or those of one source side, such as `turns X1 on`.

        Those of a source side come with the most frequent first.
        """
        return find_rules(self._drafter.model, source)

    @checked
    def search(self, phrase: str, limit: int = 20) -> Concordance:
        """Find the units and corrections that hold a source phrase, and keep the `limit` latest."""
        if limit < 0:
            raise ChiasmError(f"limit is {limit}. Give 0 or more.")
        return concordance(self._drafter.model, self._drafter.corrections_in_use(), phrase, limit)

    @checked
    def has_match(self, segment: str) -> bool:
        """Say whether the memory or a correction has this very segment. Nothing is decoded."""
        return self._drafter.has_match(segment)

    @checked
    def learn(self, source: str, target: str) -> int:
        """Save a corrected pair in the folder, and return its id. The next translation uses it."""
        return self._drafter.learn(source, target)

    def learned(self) -> list[Correction]:
        """List the corrections in force, oldest first, each with an `id`, `source` and `target`."""
        return self._drafter.learned()

    @checked
    def undo(self, id: int) -> None:
        """Forget a correction, and any other that has the same source and target."""
        self._drafter.undo(id)


def _lines_of(rules: FilePath | Sequence[str], encoding: str) -> tuple[Iterable[str], str]:
    """Return the lines of a grammar, and what messages call them."""
    if isinstance(rules, str) and ("|||" in rules or "\n" in rules or is_textbook_rule(rules)):
        return rules.split("\n"), "The rules"
    if isinstance(rules, str | os.PathLike):
        return iter_lines(Path(rules), encoding), str(rules)
    return rules, "The rules"


def _warn_of_unweighted(options: TranslateOptions, weights: Mapping[str, float]) -> None:
    if names := [n for n in (*options.features, *options.rule_features) if n not in weights]:
        logging.getLogger("chiasm").warning(
            f"These features have no weight, so they change no translation: {', '.join(names)}. "
            "Give them one in `weights`, or find it with `chiasm.tune`."
        )
