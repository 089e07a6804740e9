"""Looking into a model's rules and its training text, with no decoder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chiasm.explain.concordance import Concordance, concordance
from chiasm.model.folder import open_model
from chiasm.model.parts.set_aside import log_for
from chiasm.model.rules import WrittenRule, find_rules, side_text
from chiasm.text.display import counted as counted
from chiasm.text.display import visible as visible


def search(folder: Path, phrase: str, limit: int) -> Concordance:
    """Find the units and corrections that hold a phrase, and keep the `limit` latest."""
    model = open_model(folder)
    _, corrections = log_for(model, folder).catch_up()
    return concordance(model, corrections, phrase, limit)


def rules(folder: Path, source: str | None) -> Iterator[WrittenRule]:
    return find_rules(open_model(folder), source)


def rule_as_json(rule: WrittenRule) -> dict[str, Any]:
    sides = {side: side_text(getattr(rule, side), "[X{}]") for side in ("source", "target")}
    return sides | {"count": rule.count, "features": rule.features, "links": rule.links}
