"""Cutting a model's tokens into pieces (Sennrich, Haddow and Birch 2016), by SentencePiece."""

import io
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Bytes, Int32s
from chiasm.text.corpus import FIRST_WORD, Sentences

_MOST_MERGES, _WORDS_PER_MERGE = 5000, 60
_SAMPLED_SENTENCES = 100_000
_CACHED_TOKENS = 1 << 15


class Subwords:
    """Pieces are numbered by falling frequency, after the ids that every vocabulary reserves."""

    def __init__(self, definition: Bytes, numbers: Int32s) -> None:
        self.definition = definition  # SentencePiece's own format
        self.numbers = numbers  # by its id

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.definition, self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    @classmethod
    def learn(cls, text: Sentences, words: Sequence[str]) -> Self:
        from sentencepiece import SentencePieceTrainer

        sample = text.select(np.arange(0, len(text), 1 + len(text) // _SAMPLED_SENTENCES))
        lines, file = [" ".join(words[id] for id in row.tolist()) for row in sample], io.BytesIO()
        merges = min(_MOST_MERGES, len(sample.words) // _WORDS_PER_MERGE)
        SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=file,
            model_type="bpe",
            vocab_size=FIRST_WORD + 1 + len(set("".join(lines))) + merges,
            hard_vocab_limit=False,
            normalization_rule_name="identity",
            split_by_unicode_script=False,
            character_coverage=0.9999,
            max_sentence_length=1 << 20,
            minloglevel=2,
        )
        definition = np.frombuffer(file.getvalue(), np.uint8)
        processor = cls(definition, np.empty(0, np.int32))._processor
        pieces = np.fromiter(chain.from_iterable(processor.encode(lines)), np.int64)
        counts = np.bincount(pieces, minlength=len(processor))
        counts[:FIRST_WORD] = len(pieces)
        return cls(definition, np.argsort(np.argsort(-counts, kind="stable")).astype(np.int32))

    @cached_property
    def _processor(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=self.definition.tobytes())

    @cached_property
    def _pieces_of(self) -> Any:
        def pieces_of(token: str) -> list[int]:
            return self.numbers[self._processor.encode(token.encode(errors="replace"))].tolist()

        return lru_cache(_CACHED_TOKENS)(pieces_of)

    def cut(self, sentences: Iterable[Iterable[str]]) -> Sentences:
        pieces_of = self._pieces_of
        return Sentences.from_lists(
            [piece for token in tokens for piece in pieces_of(token)] for tokens in sentences
        )
