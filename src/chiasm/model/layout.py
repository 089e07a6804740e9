"""The present format: a model as JSON settings and named arrays, and back.

Released models must keep opening. Add to the format only what may be absent from older folders;
anything else takes a new version and a migration.
"""

from dataclasses import asdict, replace

from chiasm.alignment.textbook.fertility_tables import FertilityTables
from chiasm.grammar.table import RuleTable
from chiasm.lm.automaton import Automaton
from chiasm.model.model import KeptExamples, Model, Side
from chiasm.model.parts import PARTS
from chiasm.model.parts.base_engine import server_of
from chiasm.model.settings import SETTINGS, Settings
from chiasm.model.shown_settings import parts_settings, search_settings
from chiasm.model.upgrades.migration import upgraded
from chiasm.model.upgrades.older_settings import preset_settings
from chiasm.search.beam import Beam
from chiasm.search.estimates import with_estimates
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.storage.reader import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree
from chiasm.text.modes import saved_language
from chiasm.text.vocabulary import Vocabulary

FORMAT_VERSION = 4
#: Version 4 only adds the engine on a server. Earlier releases go on opening all other models.
_VERSION_WITHOUT_SERVER = 3


def _from_side(side: Side) -> Tree:
    return {
        "language": side.language.settings(),
        "language_arrays": side.language.arrays(),
        "vocabulary": side.vocabulary.arrays(),
    }


def _to_side(tree: Tree) -> Side:
    language = saved_language(tree["language"], tree["language_arrays"])
    return Side(language, Vocabulary.from_arrays(tree["vocabulary"]))


def _from_components(components: Components) -> Tree:
    return {
        "grammars": [
            {
                "features": g.feature_names,
                "max_span": g.max_span,
                "table": struct_to_tree(g.table),
                "estimates": g.estimates,
                "orientations": g.orientations,
            }
            for g in with_estimates(components).grammars
        ],
        "language_models": [
            {"name": lm.name, "automaton": struct_to_tree(lm.automaton), "classes": lm.classes}
            for lm in components.language_models
        ],
        "copy_any_word": components.copy_any_word,
        "distortion_limit": components.distortion_limit,
        "fertility": components.fertility and struct_to_tree(components.fertility),
    }


def _to_components(tree: Tree) -> Components:
    return Components(
        grammars=tuple(
            SearchGrammar(
                struct_from_tree(RuleTable, g["table"]),
                tuple(g["features"]),
                g["max_span"],
                g["estimates"],
                g["orientations"],
            )
            for g in tree["grammars"]
        ),
        language_models=tuple(
            SearchLanguageModel(
                lm["name"], struct_from_tree(Automaton, lm["automaton"]), lm["classes"]
            )
            for lm in tree["language_models"]
        ),
        copy_any_word=tree["copy_any_word"],
        distortion_limit=tree["distortion_limit"],
        fertility=struct_from_tree(FertilityTables, tree["fertility"])
        if tree["fertility"]
        else None,
    )


def _to_weights(tree: Tree) -> dict[str, float]:
    return {name: float(weight) for name, weight in tree.items()}


def to_tree(model: Model) -> Tree:
    return {
        "format_version": FORMAT_VERSION if server_of(model) else _VERSION_WITHOUT_SERVER,
        "system": model.system,
        "options": model.options,
        "settings": asdict(model.settings) if model.has_preset else None,
        "weights": model.weights,
        "fixed_weights": model.fixed_weights,
        "tuning_method": model.tuning_method,
        "score_offset": model.score_offset,
        "accepts_escapes": model.accepts_escapes,
        "rereads_unknown": model.rereads_unknown,
        "foreign_scripts": model.foreign_scripts,
        "added_features": model.added_features,
        "turned_down": model.turned_down,
        "confidence_weights": model.confidence_weights,
        "beam": asdict(model.beam),
        "report": model.report,
        "finished_steps": model.finished_steps,
        "source": _from_side(model.source),
        "target": _from_side(model.target),
        **_from_components(model.components),
        "examples": model.examples and struct_to_tree(model.examples),
        "parts": {
            part.name: part.to_tree(part.of(model)) for part in PARTS if part.name in model.parts
        },
    }


def from_tree(tree: Tree) -> Model:
    tree = upgraded(tree)
    parts = {part.name: part for part in PARTS}
    model = Model(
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
        added_features=tuple(tree["added_features"]),
        turned_down=tuple(tree["turned_down"]),
        confidence_weights=_to_weights(tree["confidence_weights"]),
        rereads_unknown=tree["rereads_unknown"],
        foreign_scripts=tuple(tree["foreign_scripts"]),
        examples=tree["examples"] and struct_from_tree(KeptExamples, tree["examples"]),
        parts={name: parts[name].from_tree(part) for name, part in tree["parts"].items()},
        options=tree["options"],
        report=tree["report"],
        finished_steps=tree["finished_steps"],
    )
    if saved := tree["settings"]:
        known = {name: saved[name] for name in SETTINGS if name in saved}
    else:
        known = parts_settings(model) | search_settings(model)
        known |= preset_settings(model, tree["format_version"])
    return replace(model, settings=Settings(**known))
