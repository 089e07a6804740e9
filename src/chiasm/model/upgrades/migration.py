"""Reading the manifests of earlier format versions as one of the present version.

The old folder is left as it is. Its largest arrays are converted in memory, which
changes no score, and takes time in proportion to their size.
"""

import numpy as np

from chiasm.grammar.table import RULE, RuleColumns
from chiasm.kernels.arrays import Array
from chiasm.lm.automaton import lay_out, ngrams_of
from chiasm.model.model import Examples, KeptExamples
from chiasm.search.estimates import TOO_LARGE, UNIT
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.corpus import Sentences
from chiasm.text.packed_corpus import PackedSentences

_OLD_ESTIMATE_UNIT = 1 / 64
#: What a folder of any version may lack.
_ADDED_LATER: Tree = {"fertility": None, "settings": None}


def upgraded(tree: Tree) -> Tree:
    """Return the tree in the present format. Version 1 differs from 2 only in what it may lack."""
    tree = _ADDED_LATER | tree
    return _from_version_2(tree) if tree["format_version"] <= 2 else tree


def _automaton(old: Tree) -> Tree:
    entries = old["entries"]
    return struct_to_tree(lay_out(ngrams_of(entries, 1.0), entries["rest"][1:], 1.0))


def _estimates(old: Array, lm_count: int) -> Array:
    """They had 16 bits, and were totals for a target side."""
    old = old.reshape(-1, 1 + lm_count)
    words, new = old[:, 0], np.empty(old.shape, np.uint8)
    new[:, 0] = words.clip(max=TOO_LARGE)
    scales = np.float32(_OLD_ESTIMATE_UNIT / UNIT) / words.clip(min=1)
    for column in range(1, 1 + lm_count):
        new[:, column] = np.rint(old[:, column] * scales).clip(0, TOO_LARGE)
    return new.ravel()


def _grammar(old: Tree, lm_count: int) -> Tree:
    table = old["table"]
    columns = {
        "rules": struct_to_tree(RuleColumns.of(table["rules"].view(RULE))),
        "targets": struct_to_tree(
            PackedSentences.plain(struct_from_tree(Sentences, table["targets"]))
        ),
    }
    return old | {"table": table | columns, "estimates": _estimates(old["estimates"], lm_count)}


def _examples(old: Tree) -> Tree:
    return struct_to_tree(KeptExamples.of(struct_from_tree(Examples, old)))


def _from_version_2(tree: Tree) -> Tree:
    """Gather the parts. The networks' second set of weights, for the search alone, is dropped."""
    parts = {name: tree[name] for name in ("aligner", "memory") if tree.get(name)}
    added_features = list(tree["span_features"])
    if rescoring := tree["rescoring"]:
        parts["networks"] = {key: rescoring[key] for key in ("networks", "list_size")}
        added_features += rescoring["networks"]
    report = {key: value for key, value in tree["report"].items() if key != "steps"}
    lms = tree["language_models"]
    return tree | {
        "grammars": [_grammar(grammar, len(lms)) for grammar in tree["grammars"]],
        "language_models": [lm | {"automaton": _automaton(lm["automaton"])} for lm in lms],
        "examples": tree["examples"] and _examples(tree["examples"]),
        "parts": parts,
        "added_features": added_features,
        "turned_down": [],
        "confidence_weights": {},
        "report": report,
        "finished_steps": {},
    }
