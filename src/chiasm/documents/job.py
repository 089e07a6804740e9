"""Translating one file, or standard input, with all that a model folder knows."""

import logging
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from chiasm.documents.segments import Translate
from chiasm.documents.sentences import BySentence, bare_code
from chiasm.documents.suffixes import Format
from chiasm.formats.moses_text import nbest_line
from chiasm.runtime.errors import ChiasmError
from chiasm.runtime.output import text_output
from chiasm.runtime.progress import Advance, progress
from chiasm.text.placeholders import compile_patterns
from chiasm.text.reading import iter_lines, read_bytes
from chiasm.text.streaming import as_they_arrive
from chiasm.text.trees.parsers import open_parser
from chiasm.translation.constituents import check_uses_trees
from chiasm.translation.drafts import Drafter
from chiasm.translation.result import Translation
from chiasm.translation.source import parse

_LOGGER = logging.getLogger("chiasm")


@dataclass
class _Tally:
    origins: Counter[str] = field(default_factory=Counter)
    left_out: int = 0

    def add(self, result: Translation) -> None:
        self.origins[result.origin] += 1
        self.left_out += result.left_out_count

    def __str__(self) -> str:
        return (
            f"Segments: {self.origins['decoder']:,} translated, {self.origins['memory']:,} from "
            f"the memory, {self.origins['learned']:,} from corrections."
        )

    def warn(self) -> None:
        if self.left_out:
            _LOGGER.warning(
                f"Unknown words in the source's script were left out ({self.left_out:,}). "
                "--keep-unknown copies them."
            )


@dataclass(frozen=True)
class Job:
    """`None` stands for standard input or output. `output` may be `file` itself."""

    drafter: Drafter
    file: Path | None
    output: Path | None
    encoding: str
    threads: int
    protect: Sequence[str]

    def translate_lines(self, nbest: int | None, trees: str | None) -> None:
        """Each line is answered as soon as it arrives."""
        model, file, tally = self.drafter.model, self.file, _Tally()
        parser = None
        if trees is not None:
            check_uses_trees(model)
            parser = open_parser(trees, self.encoding)
        # Counting a file's lines also finds a bad byte before any output is written.
        total = sum(1 for _ in iter_lines(file, self.encoding)) if file and file.is_file() else 0
        has_bar = self.output or not sys.stdout.isatty()
        done = 0
        with text_output(self.output) as out, _bar(total if has_bar else 0) as advance:
            for typed in as_they_arrive(iter_lines(file, self.encoding)):
                lines = [line.strip(" \t") for line in typed]
                parses = parse(model, lines, parser, done + 1) if parser else None
                for found in self.drafter.nbest(lines, nbest or 1, self.threads, done + 1, parses):
                    for r in found:
                        line = nbest_line(done, r.text, r.features, r.score) if nbest else r.text
                        # A match in the memory may hold line breaks.
                        print(line.replace("\r", "").replace("\n", " "), file=out)
                    tally.add(found[0])
                    done += 1
                    advance(1)
                out.flush()
            if parser:
                parser.finish()
        tally.warn()

    def translate_document(self, format: Format) -> None:
        """Nothing is written until all is translated."""
        content, tally = read_bytes(self.file), _Tally()
        if format not in ("html", "xliff") and b"\r" in content and b"\n" not in content:
            raise ChiasmError(
                f"{self._name}, line 1: lines end with a lone carriage return (CR). "
                "Save the file with LF or CRLF line ends."
            )

        def translate(sentences: Sequence[str]) -> list[str]:
            texts = []
            with _bar(len(sentences)) as advance:
                for [best] in self.drafter.nbest(sentences, 1, self.threads):
                    texts.append(best.text)
                    tally.add(best)
                    advance(1)
            return texts

        patterns = compile_patterns(self.protect)
        by_sentence = BySentence(translate, *self._languages, patterns, self.drafter.has_match)
        with text_output(self.output) as out:
            if format in ("po", "xliff"):
                content, summary = self._filled(content, format, by_sentence)
            else:
                content, summary = self._rewritten(content, format, by_sentence), ""
            out.buffer.write(content)
        _LOGGER.info(f"{summary}{tally}")
        tally.warn()

    @property
    def _name(self) -> str:
        return str(self.file or "standard input")

    @property
    def _languages(self) -> tuple[str | None, str | None]:
        return self.drafter.model.source.language.code, self.drafter.model.target.language.code

    def _filled(self, content: bytes, format: Format, translate: Translate) -> tuple[bytes, str]:
        from chiasm.documents.po import fill_po
        from chiasm.documents.xliff import fill_xliff

        if format == "po":
            filled = fill_po(content, self._name, translate)
        else:
            filled = fill_xliff(content, self._name, translate, self._languages[1])
        for languages in filled.languages:
            sides = zip(("source", "target"), languages, self._languages, strict=True)
            for side, named, own in sides:
                if named and own and bare_code(named) != bare_code(own):
                    _LOGGER.warning(
                        f"{self._name}: its {side} language is {named}, but the model's is {own}. "
                        "Check that this is the model you meant."
                    )
        summary = f"Units: {filled.filled_count:,} filled, {filled.left_alone_count:,} left alone. "
        return filled.content, summary

    def _rewritten(self, content: bytes, format: Format, translate: Translate) -> bytes:
        from chiasm.documents.html import translate_html
        from chiasm.documents.markdown import translate_markdown
        from chiasm.documents.plain_text import translate_text

        text = _decoded(content, self._name, self.encoding)
        if format == "html":  # which may state its encoding, and can spell any character in it
            return translate_html(text, translate).encode(self.encoding, "xmlcharrefreplace")
        rewrite = translate_markdown if format == "markdown" else translate_text
        return rewrite(text, translate).encode()


def _bar(total: int) -> AbstractContextManager[Advance]:
    return progress("Translating", total) if total else nullcontext(lambda _: None)


def _decoded(content: bytes, name: str, encoding: str) -> str:
    try:
        text = content.decode(encoding)
    except LookupError:
        raise ChiasmError(
            f"--encoding {encoding}: there is no such text encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    except UnicodeDecodeError as error:
        text = content[: error.start].decode(encoding, "replace") + "\0"
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ChiasmError(
            f"{name}, line {line}: this is not {encoding} text (an invalid or NUL byte). "
            "Name the file's encoding with --encoding, or save it as UTF-8."
        )
    return text
