"""What a model was given and keeps nowhere else, so that `train --add` can give it again."""

import json
from dataclasses import dataclass

from chiasm.execution.steps import cheap
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.string_table import StringTable

_TABLES = ("pairs", "mono", "dev")


@dataclass(frozen=True)
class KeptText:
    """A further corpus, or the dictionary."""

    name: str
    is_dictionary: bool
    pairs: StringTable  # source and target in turn


@dataclass(frozen=True)
class Originals:
    #: Source and target in turn, of the pairs that neither the memory nor the match index has.
    #: One that a row of the examples spells exactly is an empty string, and that row's number.
    pairs: StringTable
    mono: StringTable
    #: Each sentence of the development set, as a JSON list: context, source, references.
    dev: StringTable
    had_links: bool
    further: tuple[KeptText, ...] = ()
    #: Whether `--add` has given it text. None in a model from before that was noted.
    has_grown: bool | None = None

    def dev_rows(self) -> list[list[str]]:
        return list(map(json.loads, self.dev))


def _to_tree(originals: Originals) -> Tree:
    tables: Tree = {name: struct_to_tree(getattr(originals, name)) for name in _TABLES}
    further = [vars(text) | {"pairs": struct_to_tree(text.pairs)} for text in originals.further]
    tables |= {"further": further} if further else {}
    tables |= {} if originals.has_grown is None else {"has_grown": originals.has_grown}
    return tables | {"had_links": originals.had_links}


def _from_tree(tree: Tree) -> Originals:
    pairs, mono, dev = (struct_from_tree(StringTable, tree[name]) for name in _TABLES)
    further = tuple(
        KeptText(own["name"], own["is_dictionary"], struct_from_tree(StringTable, own["pairs"]))
        for own in tree.get("further", ())
    )
    return Originals(pairs, mono, dev, bool(tree["had_links"]), further, tree.get("has_grown"))


#: No step reads it, so training adds it last, and a change in it redoes nothing.
ORIGINALS = Part(cheap("originals", lambda: None), _to_tree, _from_tree)
