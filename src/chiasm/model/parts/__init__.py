"""The table of a model's parts."""

from typing import Any

from chiasm.model.parts.aligner import ALIGNER
from chiasm.model.parts.base_engine import BASE_ENGINE
from chiasm.model.parts.endings import ENDINGS
from chiasm.model.parts.letter_rates import LETTER_RATES
from chiasm.model.parts.lexicon import LEXICON
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.memory import MEMORY
from chiasm.model.parts.networks import NETWORKS
from chiasm.model.parts.neural import NEURAL
from chiasm.model.parts.originals import ORIGINALS
from chiasm.model.parts.part import Part
from chiasm.model.parts.set_aside import SET_ASIDE
from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.model.parts.word_families import WORD_FAMILIES

PARTS: list[Part[Any]] = [
    ALIGNER,
    ENDINGS,
    LETTER_RATES,
    LEXICON,
    MATCH_INDEX,
    MEMORY,
    NETWORKS,
    ORIGINALS,
    SET_ASIDE,
    SOURCE_CONTEXT,
    WORD_FAMILIES,
    BASE_ENGINE,  # extras are tried in this order
    NEURAL,
]
