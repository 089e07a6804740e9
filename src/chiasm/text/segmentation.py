"""Word boundaries in Chinese and Japanese, which are written without spaces."""

import re
import threading
from collections.abc import Callable, Sequence
from functools import cache

from chiasm.errors import ChiasmError
from chiasm.extras import install_advice

#: Splits a run of text into words that add up to it.
Segmenter = Callable[[str], list[str]]

_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
#: As the inside of a character class; with variation selectors, which pick a glyph.
UNSPACED_LETTERS = f"{_HAN}{_KANA}\ufe00-\ufe02\U000e0100-\U000e01ef"
UNSPACED_MARKS = (
    "\u3001-\u3004\u3008-\u301f\u30fb\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65“”‘’…—·"
)

_CODES = {"zh": "zh", "cmn": "zh", "yue": "zh", "ja": "ja"}
_LEAST_UNSPACED_SHARE = 0.3
_LEAST_KANA_SHARE = 0.1
_WITHOUT_SEGMENTER = {
    "Thai": "\u0e00-\u0e7f",
    "Lao": "\u0e80-\u0eff",
    "Burmese": "\u1000-\u109f",
    "Khmer": "\u1780-\u17ff",
}
_LONGEST_MEAN_WORD = 7  # characters
_SAMPLED_LINES = 1000


def segmenter_for_code(base_language: str) -> str | None:
    """`"zh"`, `"ja"`, or `None` for a language that puts spaces between its words."""
    return _CODES.get(base_language)


def segmenter_for_text(lines: Sequence[str]) -> str | None:
    """The same, judged by script. Japanese has kana, and Chinese has next to none."""
    text = "".join(lines)
    if max(text, default="") < "\u3005":
        return None
    han, kana = (len(re.findall(f"[{script}]", text)) for script in (_HAN, _KANA))
    if han + kana <= _LEAST_UNSPACED_SHARE * sum(map(str.isalpha, text)):
        return None
    return "ja" if kana > _LEAST_KANA_SHARE * (han + kana) else "zh"


def unsegmented_script(lines: Sequence[str]) -> str | None:
    """Name the script of text that needs a segmenter which we lack, such as Thai without spaces."""
    text = "\n".join(lines[:: 1 + len(lines) // _SAMPLED_LINES])
    for script, letters in _WITHOUT_SEGMENTER.items():
        runs = re.findall(f"[{letters}]+", text)
        size = sum(map(len, runs))
        if size > _LEAST_UNSPACED_SHARE * len(text) and size > _LONGEST_MEAN_WORD * len(runs):
            return script
    return None


@cache
def load_segmenter(name: str) -> Segmenter:
    return _chinese() if name == "zh" else _japanese()


def _chinese() -> Segmenter:
    import rjieba

    return rjieba.cut


def _japanese() -> Segmenter:
    try:
        import fugashi
        import unidic_lite
    except ImportError:
        raise ChiasmError(
            "Japanese text needs a word segmenter, unless it is already segmented and you give "
            f"--tokenize none. {install_advice('ja')}"
        ) from None
    # Naming the dictionary keeps another installed one from changing the words.
    folder = unidic_lite.DICDIR
    tagger = fugashi.GenericTagger(f'-Owakati -d "{folder}" -r "{folder}/mecabrc"')
    lock = threading.Lock()

    def segment(run: str) -> list[str]:
        with lock:
            return tagger.parse(run).split()

    return segment
