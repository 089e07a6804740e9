"""The aligner that linked the training pairs. A model that was given its links has none."""

from operator import attrgetter

from chiasm.alignment.best.tables import AlignerTables, JumpTable, StemCounts, StemTable
from chiasm.execution.steps import cheap
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.vocabulary import Vocabulary


def _to_tree(tables: AlignerTables) -> Tree:
    return {
        "levels": [
            {"letters": t.letters, "stems": t.stems.arrays(), "counts": struct_to_tree(t.counts)}
            for t in tables.levels
        ],
        "jumps": [
            {"frequent_words": t.frequent_words.arrays(), "weights": t.weights}
            for t in (tables.forward, tables.reverse)
        ],
    }


def _from_tree(tree: Tree) -> AlignerTables:
    levels = tuple(
        StemTable(
            t["letters"],
            Vocabulary.from_arrays(t["stems"]),
            struct_from_tree(StemCounts, t["counts"]),
        )
        for t in tree["levels"]
    )
    forward, reverse = (
        JumpTable(Vocabulary.from_arrays(t["frequent_words"]), t["weights"]) for t in tree["jumps"]
    )
    return AlignerTables(levels, forward, reverse)


ALIGNER = Part(cheap("aligner", attrgetter("aligner"), "linked"), _to_tree, _from_tree)
