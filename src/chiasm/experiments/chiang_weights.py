"""The tuned weights in the convention of Table 2 of Chiang (2005), beside that table's.

There a count enters the score as exp(-weight * count), so a positive weight is a penalty. In chiasm
a positive weight rewards its feature. `distortion` is minus a count, and so keeps its sign.
"""

from collections.abc import Iterator

from chiasm.experiments.findings import Json, normalised
from chiasm.experiments.page import Markup, element, note, table
from chiasm.experiments.sections import MISSING, Titles

_SYSTEMS = ("phrase", "hiero", "constituent")
#: By chiasm's feature: the paper's name, and its weight in each of `_SYSTEMS`. The signs follow
#: the paper's text. The figures sum to 1, but have not been checked against the printed table.
_PAPER: dict[str, tuple[str, tuple[float | None, ...]]] = {
    "lm": ("Plm(e)", (0.19, 0.15, 0.11)),
    "p_source_given_target": ("P(γ|α)", (0.095, 0.036, 0.026)),
    "p_target_given_source": ("P(α|γ)", (0.030, 0.074, 0.062)),
    "lex_source_given_target": ("Pw(γ|α)", (0.14, 0.037, 0.025)),
    "lex_target_given_source": ("Pw(α|γ)", (0.029, 0.076, 0.029)),
    "words": ("Word penalty", (-0.20, -0.32, -0.23)),
    "rules": ("Phrase penalty", (0.22, 0.22, 0.21)),
    "distortion": ("λd", (0.11, None, None)),
    "glue": ("λg", (None, 0.09, 0.11)),
    "constituent": ("λc", (None, None, 0.20)),
}
_PENALTIES = ("words", "rules", "glue")


def beside_the_papers(systems: Json) -> Json:
    """Return for each system the weights of its best run on dev, and the paper's."""

    def both(name: str, system: Json) -> Json:
        tuned, column = system["runs"][system["chosen_run"]]["weights"], _SYSTEMS.index(name)
        shared = normalised(tuned, left_out=[f for f in tuned if f not in _PAPER])
        return {
            "ours": {f: -weight if f in _PENALTIES else weight for f, weight in shared.items()},
            "paper": {f: row[column] for f, (_, row) in _PAPER.items() if row[column] is not None},
        }

    return {name: both(name, system) for name, system in systems.items()}


def section(weights: Json, titles: Titles) -> Iterator[Markup]:
    columns = [system[whose] for system in weights.values() for whose in ("ours", "paper")]
    rows = (
        [title, feature, *(f"{c[feature]:.3f}" if feature in c else MISSING for c in columns)]
        for feature, (title, _) in _PAPER.items()
        if any(feature in column for column in columns)
    )
    header = [title for name in weights for title in (titles[name], "Paper's")]
    yield element("h2", "Weights")
    yield table(["Feature", "In chiasm", *header], rows, texts=2)
    yield note(
        "Of each system's best run on dev, in the convention of the paper's Table 2: the absolute "
        "values sum to 1, and a positive weight on words, phrases, distortion or glue is a "
        "penalty. In chiasm's own weights, words, rules and glue have the opposite sign. Features "
        "that the paper lacks are left out: the penalty for copying an unknown word, and for raw "
        "text those that keep its form."
    )
