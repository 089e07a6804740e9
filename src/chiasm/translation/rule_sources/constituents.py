"""The constituent feature (Chiang 2005): how many rules apply to a source constituent."""

import logging
from types import MappingProxyType

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.model.model import Model
from chiasm.model.systems import require
from chiasm.model.systems.system import Capability
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

CONSTITUENT = "constituent"


def uses_trees(model: Model) -> bool:
    return CONSTITUENT in model.added_features


def check_uses_trees(model: Model) -> None:
    require(model.system, Capability.GAPS, "--trees")
    if not uses_trees(model):
        raise ChiasmError(
            f"This model lacks the feature `{CONSTITUENT}`, so trees would change nothing. "
            "Leave them out, or add it with `chiasm tune MODEL SOURCE REFERENCE --trees FILE`."
        )


def warn_of_missing_trees() -> None:
    logging.getLogger("chiasm").warning(
        f"This model was tuned with trees. Without them its feature `{CONSTITUENT}` is 0, and it "
        "may translate worse. Give them with --trees."
    )


def with_constituent_feature(model: Model) -> Model:
    """Give the model the feature, which weighs nothing until it is tuned."""
    require(model.system, Capability.GAPS, "--trees")
    return model.with_features({CONSTITUENT: 0.0})


class Constituents(RuleSource):
    span_features = MappingProxyType({CONSTITUENT: 0.0})

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        return cls() if uses_trees(setup.model) else None

    def offer(self, sentence: Segment) -> Offer:
        return Offer(span_values={CONSTITUENT: dict.fromkeys(sentence.constituents, 1.0)})
