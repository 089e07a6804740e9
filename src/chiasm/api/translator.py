"""`chiasm.Translator`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.execution.threads import thread_count
from chiasm.model.corrections import Correction
from chiasm.text.trees.parsers import read_one_tree
from chiasm.training.parallel_text import FilePath
from chiasm.translation.drafts import Drafter
from chiasm.translation.options import TranslateOptions
from chiasm.translation.result import Translation


class Translator:
    """A model folder, opened. One translator may serve many threads at once.

    A higher `pop_limit` searches more widely and more slowly; the default is the model's own.
    With `keep_unknown` every unknown word is copied: none is split, stemmed or left out.
    `glossary` names a file of terms, in `encoding`, that are always used.
    Text that matches one of the regular
    expressions in `protect` comes through unchanged.
    """

    def __init__(
        self,
        folder: FilePath,
        *,
        pop_limit: int | None = None,
        keep_unknown: bool = False,
        glossary: FilePath | None = None,
        protect: Sequence[str] = (),
        encoding: str = "utf-8",
    ) -> None:
        terms = None if glossary is None else Path(glossary)
        self._drafter = Drafter.open(
            Path(folder), TranslateOptions(pop_limit, keep_unknown, terms, protect, encoding)
        )

    @property
    def languages(self) -> tuple[str | None, str | None]:
        """The codes of the source and the target language, where training knew them."""
        model = self._drafter.model
        return model.source.language.code, model.target.language.code

    @property
    def weights(self) -> dict[str, float]:
        return dict(self._drafter.engine().model.weights)

    @property
    def report(self) -> dict[str, Any]:
        """What training recorded. Its keys may change between releases."""
        return dict(self._drafter.model.report)

    def translate(self, sentence: str, *, trees: str | None = None) -> Translation:
        """Translate a sentence. `trees` is its parse in brackets, for a model tuned with trees."""
        return self.translate_batch([sentence], 1, trees=None if trees is None else [trees])[0]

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

    def translate_file(
        self,
        path: FilePath,
        output: FilePath,
        *,
        format: str | None = None,
        encoding: str = "utf-8",
        threads: int | None = None,
        min_confidence: float = 0.0,
        redraft: bool = False,
    ) -> None:
        """Translate a file or folder into `output`, as `chiasm translate` does.

        A unit whose draft has a lower confidence than `min_confidence` is left untranslated.
        With `redraft`, translations that nobody has reviewed are replaced.
        """
        from chiasm.documents.draft import Threshold
        from chiasm.documents.files import translate_path
        from chiasm.documents.job import Job

        job = Job(
            self._drafter,
            Path(path),
            Path(output),
            encoding,
            thread_count(threads),
            threshold=Threshold(min_confidence),
            redraft=redraft,
        )
        translate_path(job, format)

    def nbest(self, sentence: str, n: int) -> list[Translation]:
        """Return up to `n` distinct translations, best first."""
        return next(self._drafter.nbest([sentence], n, threads=1))

    def has_match(self, segment: str) -> bool:
        """Say whether the memory or a correction has this very segment. Nothing is decoded."""
        return self._drafter.has_match(segment)

    def learn(self, source: str, target: str) -> int:
        """Save a corrected pair in the folder, and return its id. The next translation uses it."""
        return self._drafter.learn(source, target)

    def learned(self) -> list[Correction]:
        """List the corrections in force, oldest first, each with an `id`, `source` and `target`."""
        return self._drafter.learned()

    def undo(self, id: int) -> None:
        """Forget a correction."""
        self._drafter.undo(id)
