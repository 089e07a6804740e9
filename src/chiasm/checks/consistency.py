"""One source has one translation, unless its context or plural form tells its uses apart."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit


def check_consistency(units: Sequence[Unit], knowledge: Knowledge) -> Iterator[tuple[int, Fault]]:
    """Warn of each translation that departs from the most frequent, or else from the first."""
    repeats = defaultdict(list)
    for place, unit in enumerate(units):
        repeats[_plain(unit.source), unit.context, unit.plural_form].append(place)
    for places in (places for places in repeats.values() if len(places) > 1):
        targets = [_plain(units[place].target) for place in places]
        [(usual, _)] = Counter(targets).most_common(1)
        line = units[places[targets.index(usual)]].line
        message = (
            f"The same source is translated as {quoted(usual)} "
            f"{f'in line {line}' if line else 'elsewhere'}. Choose one translation."
        )
        for place, target in zip(places, targets, strict=True):
            if target != usual:
                yield place, Fault("warning", message)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
