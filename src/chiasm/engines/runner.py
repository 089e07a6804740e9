"""Translating sentences of plain text with a base engine."""

import json
import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from chiasm.engines.conversion import converted
from chiasm.engines.engine import Question, Reply
from chiasm.engines.families import Languages, family_of, prompt_for
from chiasm.engines.files import EngineSource, folder_of, stamp_of
from chiasm.errors import ChiasmError
from chiasm.execution.threads import thread_count
from chiasm.extras import require_extra

#: In the engine's pieces. Engines are trained on shorter ones, and drop parts of longer ones.
LONGEST_SENTENCE = 200
_BEAM_SIZE = 2
_PIECES_PER_BATCH = 512
_RECENT_SENTENCES = 10_000
#: What SentencePiece writes for a letter that the engine lacks.
_UNKNOWN_PIECE = "⁇"


def _vocabulary(folder: Path) -> set[str]:
    for path in sorted(folder.glob("s*_vocabulary.*")):  # shared, or else the source's
        text = path.read_text(encoding="utf-8")
        return set(json.loads(text) if path.suffix == ".json" else text.split("\n"))
    raise OSError("it has no vocabulary")


def _translator(folder: Path) -> Any:
    """Load an engine on a GPU if there is one that works, and else on the CPU."""
    from ctranslate2 import Translator

    options = {"compute_type": "auto", "inter_threads": thread_count(None), "intra_threads": 1}
    try:
        translator = Translator(str(folder), device="auto", **options)
        if translator.device != "cpu":  # cuBLAS is loaded only at first use
            translator.translate_batch([["</s>"]], max_decoding_length=2)
    except RuntimeError as error:
        translator = Translator(str(folder), device="cpu", **options)  # a damaged one fails again
        cause = str(error).strip().partition("\n")[0]
        logging.getLogger("chiasm").warning(f"The engine runs on the CPU. The GPU failed: {cause}")
    return translator


class Runner:
    """An `Engine` that CTranslate2 runs in this process. It reads only a question's source."""

    reads_markup = False

    def __init__(self, source: EngineSource, languages: Languages) -> None:
        require_extra("base", "A base engine", "ctranslate2", "sentencepiece")
        from sentencepiece import SentencePieceProcessor

        folder = folder_of(source)
        pieces = family_of(source.name, folder).pieces
        runnable = converted(folder, source.fingerprint)
        try:
            self._prompt = prompt_for(source.name, folder, _vocabulary(runnable), languages)
            self._ours, self._theirs = (
                SentencePieceProcessor(model_proto=(folder / name).read_bytes())
                for name in (pieces[0], pieces[-1])
            )
            self._translator = _translator(runnable)
            # Engines that Marian's own tools converted add their end marker themselves.
            adds_end = json.loads((runnable / "config.json").read_bytes()).get("add_source_eos")
        except (OSError, RuntimeError, ValueError) as error:
            raise ChiasmError(
                f"The engine in {runnable} cannot be read: {error}. Get it again, or delete that "
                "folder if it is in chiasm's cache."
            ) from None
        self._end, self._has_warned = [] if adds_end else ["</s>"], False
        self._recent: dict[str, list[Reply] | None] = {}  # tuning asks for them again

    def _pieces(self, text: str) -> list[str]:
        text = (self._prompt.text + text).encode(errors="replace").decode()  # no lone surrogates
        return [*self._prompt.source_tags, *self._ours.encode(text, out_type=str), *self._end]

    def _text(self, pieces: list[str]) -> str:
        return " ".join(
            self._theirs.decode(pieces).replace(_UNKNOWN_PIECE, "").replace("▁", " ").split()
        )

    def translate(self, questions: Sequence[Question]) -> list[list[Reply]]:
        """Return each sentence's best translations. One that is too long has none."""
        sentences = [question.source for question in questions]
        found = {sentence: self._recent.get(sentence) for sentence in sentences}
        new = [sentence for sentence, outputs in found.items() if outputs is None]
        found |= zip(new, self._translate(new), strict=True)
        if len(self._recent) > _RECENT_SENTENCES:
            self._recent.clear()
        self._recent.update(found)
        return [found[sentence] or [] for sentence in sentences]

    def _translate(self, sentences: Sequence[str]) -> list[list[Reply]]:
        sources = dict(enumerate(map(self._pieces, sentences)))
        sources = {row: own for row, own in sources.items() if len(own) <= LONGEST_SENTENCE}
        if len(sources) < len(sentences) and not self._has_warned:
            self._has_warned = True
            logging.getLogger("chiasm").warning(
                f"A sentence has more than {LONGEST_SENTENCE} pieces, which is too long for the "
                "base engine. Such sentences are drafted from the memory alone."
            )
        outputs: list[list[Reply]] = [[] for _ in sentences]
        if not sources:
            return outputs
        tags, limit = list(self._prompt.target_tags), 10 + 2 * max(map(len, sources.values()))
        results = self._translator.translate_batch(
            list(sources.values()),
            target_prefix=[tags] * len(sources) if tags else None,
            beam_size=_BEAM_SIZE,
            num_hypotheses=_BEAM_SIZE,
            return_scores=True,
            max_decoding_length=limit,
            max_batch_size=_PIECES_PER_BATCH,
            batch_type="tokens",
        )
        for row, result in zip(sources, results, strict=True):
            outputs[row] = [
                Reply(self._text(pieces[len(tags) :]), score, is_cut=len(pieces) >= limit)
                for pieces, score in zip(result.hypotheses, result.scores, strict=True)
            ]
        return outputs


@lru_cache(2)
def _loaded(source: EngineSource, languages: Languages, stamp: object) -> Runner:
    return Runner(source, languages)


def runner_of(source: EngineSource, languages: Languages) -> Runner:
    """Return the engine, which stays loaded: tuning opens one model many times."""
    return _loaded(source, languages, stamp_of(source))
