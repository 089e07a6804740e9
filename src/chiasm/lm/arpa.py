"""Back-off language models as ARPA text, read by the same rules as in KenLM.

A file declares how many n-grams each order has, then lists them an order at a time: a log10
probability, the words, and perhaps a log10 back-off weight. Pruning can remove `b c` and keep
`a b c`. Reading fills such holes with their backed-off probability, which changes no score.
"""

import logging
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice, pairwise
from typing import TextIO

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Array, Bools, Float32s, Int32s, Int64s, starts_of
from chiasm.lm.ngrams import MAX_ORDER, NO_NGRAM, Ngrams
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, UNKNOWN_WORD
from chiasm.text.excerpts import abridged

#: The spellings of ids 0, 1 and 2.
RESERVED_WORDS = ("<unk>", "<s>", "</s>")

#: Stands for probability 0, and for that of an `<unk>` that the file lacks.
_LOG_ZERO = -100.0
#: Scores beyond it are cut to it, or their weighted sums would overflow 32 bits.
_LARGEST = 1e15
_BLANKS = " \t\r\n"
_COUNT_LINE = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})", re.ASCII)
_LINES_PER_WRITE = 1 << 16


def write_arpa(ngrams: Ngrams, words: Sequence[str], file: TextIO) -> None:
    """Write the model as ARPA text.

    `words` spells each id: no two may be alike, and none may hold a space or a tab.
    """
    spans = list(pairwise(ngrams.order_starts.tolist()))
    file.write("\\data\\\n")
    file.writelines(f"ngram {n}={stop - start}\n" for n, (start, stop) in enumerate(spans, 1))
    spellings = np.array(words, object)
    for n, (start, stop) in enumerate(spans, 1):
        file.write(f"\n\\{n}-grams:\n")
        for first in range(start, stop, _LINES_PER_WRITE):
            ids = np.arange(first, min(first + _LINES_PER_WRITE, stop))
            file.write(_format_entries(ngrams, spellings, ids, n))
    file.write("\n\\end\\\n")


def _format_entries(ngrams: Ngrams, spellings: Array, ids: Int64s, n: int) -> str:
    # Nine digits give back the same 32-bit number.
    layout = "%.9g\t" + " ".join(["%s"] * n)
    columns = []
    if n < ngrams.order:
        layout += "\t%.9g"
        columns.append(ngrams.backoff[ids].tolist())
    prefixes = ids
    for _ in range(n):
        columns.append(spellings[ngrams.word[prefixes]].tolist())
        prefixes = ngrams.context[prefixes]
    columns.append(ngrams.log_prob[ids].tolist())
    return "".join(map(f"{layout}\n".__mod__, zip(*reversed(columns), strict=True)))


def read_arpa(lines: Iterable[str], name: str) -> tuple[Ngrams, list[str]]:
    """Read ARPA text, and return the model and its words by id. Messages call the file `name`."""
    reader = _ArpaReader(lines, name)
    sizes = reader.header()
    unigrams, ids = _read_unigrams(reader, sizes)
    sections = [reader.section(n, sizes, ids.__getitem__) for n in range(2, len(sizes) + 1)]
    words = [""] * len(unigrams.word)
    for word, word_id in reversed(ids.items()):
        words[word_id] = word
    return _link(unigrams, sections, reader), words


@dataclass(frozen=True)
class _Section:
    """The entries of one order, as the file lists them."""

    line: Int64s
    words: Int32s  # a row per entry
    log_prob: Float32s
    backoff: Float32s


@dataclass(frozen=True)
class _Order:
    """The n-grams of one order, sorted. Contexts and suffixes count within the order below."""

    key: Int64s  # the first word and the suffix
    word: Int32s
    context: Int32s
    suffix: Int32s
    log_prob: Float32s
    backoff: Float32s


class _ArpaReader:
    """Checks the layout of a file as it goes through its lines."""

    def __init__(self, lines: Iterable[str], name: str) -> None:
        self.name = name
        self._lines = self._filled(lines)

    def error(self, line: int, message: str) -> ChiasmError:
        return ChiasmError(f"{self.name}, line {line}: {abridged(message)}")

    def refuse(self, lines: Int64s, faulty: Bools, message: str) -> None:
        if faulty.any():
            raise self.error(int(lines[faulty].min()), message)

    def header(self) -> list[int]:
        """Read the header, and return the number of entries of each order."""
        line, text = next(self._lines)
        while text.startswith("#"):
            line, text = next(self._lines)
        if text != "\\data\\":
            raise self.error(line, "expected \\data\\. Give a language model in ARPA text format.")
        sizes: list[int] = []
        line, text = next(self._lines)
        while (match := _COUNT_LINE.fullmatch(text)) and int(match[1]) == len(sizes) + 1:
            if len(sizes) == MAX_ORDER:
                raise self.error(line, f"the order is too high. Use at most {MAX_ORDER}.")
            sizes.append(int(match[2]))
            line, text = next(self._lines)
        if not sizes:
            raise self.error(line, "expected 'ngram 1=COUNT' after \\data\\.")
        if text != "\\1-grams:":
            raise self.error(line, f"expected 'ngram {len(sizes) + 1}=COUNT' or \\1-grams:.")
        return sizes

    def section(self, n: int, sizes: list[int], word_id: Callable[[str], int]) -> _Section:
        """Read the entries of order `n`, and the heading that follows them."""
        section = self._entries(n, sizes[n - 1], word_id)
        is_top = n == len(sizes)
        heading = "\\end\\" if is_top else f"\\{n + 1}-grams:"
        line, text = next(self._lines)
        if text != heading:
            message = f"expected {heading} after the {sizes[n - 1]} entries that the header counts."
            raise self.error(line, f"{message} Correct 'ngram {n}=' or the heading.")
        for faulty, message in [
            (~(section.log_prob <= 0), "a log10 probability must be 0 or negative."),
            (~np.isfinite(section.backoff), "a back-off weight must be finite."),
            (is_top & (section.backoff != 0), "the highest order can have no back-off weight."),
        ]:
            self.refuse(section.line, faulty, f"{message} Correct it, or estimate the model again.")
        section.log_prob[np.isinf(section.log_prob)] = _LOG_ZERO
        for scores in section.log_prob, section.backoff:
            np.clip(scores, -_LARGEST, _LARGEST, out=scores)
        return section

    def _filled(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Yield the lines that are not blank, with their numbers.

        Asking for one too many is an error.
        """
        line = 1
        for line, text in enumerate(lines, 1):
            if stripped := text.strip(_BLANKS):
                yield line, stripped
        raise self.error(line, "the file ends without \\end\\. Is it cut short, or not ARPA text?")

    def _entries(self, n: int, size: int, word_id: Callable[[str], int]) -> _Section:
        lines, words, log_probs, backoffs = array("q"), array("i"), array("f"), array("f")
        for line, text in islice(self._lines, size):
            fields = text.replace("\t", " ").split(" ")
            if "" in fields:
                fields = [field for field in fields if field]
            try:
                backoffs.append(float(fields.pop()) if len(fields) == n + 2 else 0)
                if len(fields) != n + 1:
                    raise ValueError
                log_probs.append(float(fields[0]))
                words.extend(map(word_id, fields[1:]))
            except ValueError:
                raise self.error(line, _entry_fault(text, n, len(lines), size)) from None
            except KeyError as word:
                message = f"the word {word} is not among the 1-grams. Add it there."
                raise self.error(line, message) from None
            lines.append(line)
        rows = np.asarray(words).reshape(-1, n)
        return _Section(np.asarray(lines), rows, np.asarray(log_probs), np.asarray(backoffs))


def _entry_fault(text: str, n: int, found: int, size: int) -> str:
    if text.startswith("\\"):
        return f"the {n}-grams end after {found} of {size} entries. Correct 'ngram {n}='."
    return f"expected a log10 probability, a {n}-gram and perhaps a back-off weight."


def _read_unigrams(reader: _ArpaReader, sizes: list[int]) -> tuple[_Order, dict[str, int]]:
    """Return the unigrams by id, and the id of each spelling."""
    listed: list[str] = []

    def place(word: str) -> int:
        listed.append(word)
        return len(listed) - 1

    section = reader.section(1, sizes, place)
    ids = dict(zip(RESERVED_WORDS, count()))
    if "<unk>" not in listed:
        ids["<UNK>"] = UNKNOWN_WORD
    ordinary = dict.fromkeys(word for word in listed if word not in ids)
    ids.update(zip(ordinary, count(len(RESERVED_WORDS))))
    entry_ids = np.array([ids[word] for word in listed], np.int32)
    _refuse_repeats(reader, section, entry_ids)
    for marker in (SENTENCE_START, SENTENCE_END):
        if marker not in entry_ids:
            raise ChiasmError(
                f"{reader.name}: the 1-grams lack {RESERVED_WORDS[marker]}. "
                "Estimate the model with sentence markers."
            )
    if UNKNOWN_WORD not in entry_ids:
        message = "%s has no <unk>. Unknown words get a log10 probability of %g."
        logging.getLogger("chiasm").warning(message, reader.name, _LOG_ZERO)

    size = len(RESERVED_WORDS) + len(ordinary)
    log_prob, backoff = np.full(size, _LOG_ZERO, np.float32), np.zeros(size, np.float32)
    log_prob[entry_ids], backoff[entry_ids] = section.log_prob, section.backoff
    word, empty = np.arange(size, dtype=np.int32), np.zeros(size, np.int32)
    return _Order(_key(word, empty), word, empty, empty, log_prob, backoff), ids


def _refuse_repeats(reader: _ArpaReader, section: _Section, ids: Array) -> None:
    if np.bincount(ids).max(initial=0) > 1:
        repeated = np.ones(len(ids), bool)
        repeated[np.unique(ids, return_index=True)[1]] = False
        reader.refuse(section.line, repeated, "this n-gram is listed twice. Remove one entry.")


def _key(first_word: Array, suffix: Array) -> Int64s:
    return first_word.astype(np.int64) << 32 | suffix


def _link(unigrams: _Order, sections: list[_Section], reader: _ArpaReader) -> Ngrams:
    """Number the last two words of every entry, then the last three, and so on."""
    orders = [unigrams]
    tails = [section.words[:, -1] for section in sections]
    for n, section in enumerate(sections, 2):
        keys = [_key(s.words[:, -n], t) for s, t in zip(sections[n - 2 :], tails, strict=True)]
        distinct, inverse = np.unique(np.concatenate(keys), return_inverse=True)
        ids, *tails = np.split(inverse, starts_of([len(part) for part in keys])[1:-1])
        _refuse_repeats(reader, section, ids)
        order = _backed_off(distinct, orders[-1])
        orphaned = order.context == NO_NGRAM
        for listed, ends in zip(sections[n - 2 :], [ids, *tails], strict=True):
            message = "this n-gram's context, all but its last word, is not listed. Add it."
            reader.refuse(listed.line, orphaned[ends], message)
        order.log_prob[ids], order.backoff[ids] = section.log_prob, section.backoff
        orders.append(order)

    order_starts = starts_of([len(order.word) for order in orders])
    offsets = [NO_NGRAM, *order_starts[:-2].tolist()]
    return Ngrams(
        order_starts=order_starts,
        word=np.concatenate([order.word for order in orders]),
        context=np.concatenate([o.context + at for o, at in zip(orders, offsets, strict=True)]),
        suffix=np.concatenate([o.suffix + at for o, at in zip(orders, offsets, strict=True)]),
        log_prob=np.concatenate([order.log_prob for order in orders]),
        backoff=np.concatenate([order.backoff for order in orders]),
    )


def _backed_off(keys: Int64s, shorter: _Order) -> _Order:
    """Return these n-grams, each scored as a hole would be. A missing context is `NO_NGRAM`."""
    suffix = (keys & 0xFFFFFFFF).astype(np.int32)
    wanted = _key(keys >> 32, shorter.context[suffix])
    context = np.searchsorted(shorter.key[:-1], wanted).astype(np.int32)
    log_prob = shorter.backoff[context] + shorter.log_prob[suffix]
    context[shorter.key[context] != wanted] = NO_NGRAM
    return _Order(keys, shorter.word[suffix], context, suffix, log_prob, np.zeros_like(log_prob))
