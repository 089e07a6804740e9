"""Format versions 1 and 2: a model as JSON settings and named arrays, and back.

Released models must keep opening. Add to the format only what may be absent from older folders;
anything else takes a new version and a migration.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, TypeVar

import numpy as np

from chiasm.alignment.best.tables import AlignerTables, JumpTable, StemCounts, StemTable
from chiasm.alignment.textbook.fertility_tables import FertilityTables
from chiasm.grammar.table import RuleTable
from chiasm.kernels.struct import Struct
from chiasm.lm.automaton import Automaton
from chiasm.model.memory import Memory
from chiasm.model.model import Examples, Model, Side
from chiasm.rescoring.network import Network
from chiasm.rescoring.rescorer import Rescoring
from chiasm.search.beam import Beam
from chiasm.search.estimates import with_estimates
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.storage.reader import Tree
from chiasm.text.language import Language
from chiasm.text.vocabulary import Vocabulary

FORMAT_VERSION = 2

SomeStruct = TypeVar("SomeStruct", bound=Struct)


def _from_struct(struct: Struct) -> Tree:
    fields = struct.fields().items()
    return {name: _from_struct(v) if isinstance(v, Struct) else v for name, v in fields}


def _to_struct(kind: type[SomeStruct], tree: Mapping[str, Any]) -> SomeStruct:
    values = {}
    for name, value in tree.items():
        field = kind._fields[name]
        if isinstance(value, np.ndarray):
            values[name] = value.view(field.dtype)  # a file does not record `align=True`
        else:
            values[name] = _to_struct(field.hint, value) if isinstance(value, dict) else value
    return kind(**values)


def _from_side(side: Side) -> Tree:
    return {
        "language": side.language.settings(),
        "language_arrays": side.language.arrays(),
        "vocabulary": side.vocabulary.arrays(),
    }


def _to_side(tree: Tree) -> Side:
    language = Language.from_saved(tree["language"], tree["language_arrays"])
    return Side(language, Vocabulary.from_arrays(tree["vocabulary"]))


def _from_components(components: Components) -> Tree:
    return {
        "grammars": [
            {
                "features": g.feature_names,
                "max_span": g.max_span,
                "table": _from_struct(g.table),
                "estimates": g.estimates,
                "orientations": g.orientations,
            }
            for g in with_estimates(components).grammars
        ],
        "language_models": [
            {"name": lm.name, "automaton": _from_struct(lm.automaton), "classes": lm.classes}
            for lm in components.language_models
        ],
        "span_features": components.span_features,
        "copy_any_word": components.copy_any_word,
        "distortion_limit": components.distortion_limit,
        "fertility": components.fertility and _from_struct(components.fertility),
    }


def _to_components(tree: Tree) -> Components:
    return Components(
        grammars=tuple(
            SearchGrammar(
                _to_struct(RuleTable, g["table"]),
                tuple(g["features"]),
                g["max_span"],
                g["estimates"],
                g["orientations"],
            )
            for g in tree["grammars"]
        ),
        language_models=tuple(
            SearchLanguageModel(lm["name"], _to_struct(Automaton, lm["automaton"]), lm["classes"])
            for lm in tree["language_models"]
        ),
        span_features=tuple(tree["span_features"]),
        copy_any_word=tree["copy_any_word"],
        distortion_limit=tree["distortion_limit"],
        fertility=_to_struct(FertilityTables, tree["fertility"]) if tree.get("fertility") else None,
    )


def from_aligner(tables: AlignerTables) -> Tree:
    return {
        "levels": [
            {"letters": t.letters, "stems": t.stems.arrays(), "counts": _from_struct(t.counts)}
            for t in tables.levels
        ],
        "jumps": [
            {"frequent_words": t.frequent_words.arrays(), "weights": t.weights}
            for t in (tables.forward, tables.reverse)
        ],
    }


def to_aligner(tree: Tree) -> AlignerTables:
    levels = tuple(
        StemTable(
            t["letters"], Vocabulary.from_arrays(t["stems"]), _to_struct(StemCounts, t["counts"])
        )
        for t in tree["levels"]
    )
    forward, reverse = (
        JumpTable(Vocabulary.from_arrays(t["frequent_words"]), t["weights"]) for t in tree["jumps"]
    )
    return AlignerTables(levels, forward, reverse)


def _from_rescoring(rescoring: Rescoring) -> Tree:
    networks = {name: _from_struct(network) for name, network in rescoring.networks.items()}
    return vars(rescoring) | {"networks": networks}


def _to_rescoring(tree: Tree) -> Rescoring:
    networks = {name: _to_struct(Network, network) for name, network in tree["networks"].items()}
    return Rescoring(networks, _to_weights(tree["search_weights"]), int(tree["list_size"]))


def _to_weights(tree: Tree) -> dict[str, float]:
    return {name: float(weight) for name, weight in tree.items()}


def to_tree(model: Model) -> Tree:
    return {
        "format_version": FORMAT_VERSION,
        "system": model.system,
        "options": model.options,
        "weights": model.weights,
        "fixed_weights": model.fixed_weights,
        "tuning_method": model.tuning_method,
        "score_offset": model.score_offset,
        "accepts_escapes": model.accepts_escapes,
        "rereads_unknown": model.rereads_unknown,
        "foreign_scripts": model.foreign_scripts,
        "rescoring": model.rescoring and _from_rescoring(model.rescoring),
        "beam": asdict(model.beam),
        "report": model.report,
        "source": _from_side(model.source),
        "target": _from_side(model.target),
        **_from_components(model.components),
        "examples": model.examples and _from_struct(model.examples),
        "aligner": model.aligner and from_aligner(model.aligner),
        "memory": model.memory.arrays() if model.memory else None,
    }


def from_tree(tree: Tree) -> Model:
    return Model(
        system=tree["system"],
        source=_to_side(tree["source"]),
        target=_to_side(tree["target"]),
        components=_to_components(tree),
        weights=_to_weights(tree["weights"]),
        beam=Beam(**tree["beam"]),
        fixed_weights=tuple(tree["fixed_weights"]),
        tuning_method=tree["tuning_method"],
        score_offset=float(tree["score_offset"]),
        accepts_escapes=tree["accepts_escapes"],
        rescoring=tree["rescoring"] and _to_rescoring(tree["rescoring"]),
        rereads_unknown=tree["rereads_unknown"],
        foreign_scripts=tuple(tree["foreign_scripts"]),
        examples=tree["examples"] and _to_struct(Examples, tree["examples"]),
        aligner=to_aligner(tree["aligner"]) if tree.get("aligner") else None,
        memory=Memory.from_arrays(tree["memory"]) if tree.get("memory") else None,
        options=tree["options"],
        report=tree["report"],
    )
