"""A model as a `cdec.ini` with its grammars and weights."""

from chiasm.lm.automaton import LN_10
from chiasm.toolkits.export_folder import ExportFolder
from chiasm.toolkits.rule_writer import Block, format_lines, format_numbers

COMMAND = "cdec -c cdec.ini"

#: cdec has no count of rules, so every rule carries this feature.
_RULE_COUNT = "RuleCount"


def export_cdec(folder: ExportFolder) -> None:
    model, weight = folder.model, folder.weight
    components = model.components
    weights = {
        "WordPenalty": -weight("words") * LN_10,
        "Glue": weight("glue"),
        "PassThrough": weight("copied") + weight("rules"),
        _RULE_COUNT: weight("rules"),
    }
    lines = [
        "formalism=scfg",
        "weights=weights",
        f"scfg_max_span_limit={components.max_span}",
        f"cubepruning_pop_limit={model.beam.pop_limit}",
        "add_pass_through_rules=true",
        "feature_function=WordPenalty",
    ]
    for place, lm in enumerate(folder.write_language_models()):
        name = f"LanguageModel{place or ''}"
        lines.append(f"feature_function=KLanguageModel -n {name} {lm.file}")
        weights |= {name: lm.weight * LN_10, f"{name}_OOV": lm.unknown_weight}

    ours = dict.fromkeys(name for grammar in components.grammars for name in grammar.feature_names)
    names = {name: _add_weight(weights, name, weight(name)) for name in ours}
    for place, grammar in enumerate(components.grammars):
        columns = [names[name] for name in grammar.feature_names]
        blocks = folder.blocks(grammar, ("[X,1]", "[X,2]"))
        folder.write(f"rules{place}.gz", (_lines(block, columns) for block in blocks))
        lines.append(f"grammar=rules{place}.gz")
    folder.write("weights", (f"{name} {value}\n" for name, value in weights.items()))
    folder.write_config("cdec.ini", lines, surplus=0.0)

    if not components.copy_any_word:
        folder.notes.append("cdec may copy any word. This model copies only those without a rule.")
    if len({grammar.max_span for grammar in components.grammars}) > 1:
        folder.notes.append(f"cdec has one span limit for all grammars: {components.max_span}.")


def _add_weight(weights: dict[str, float], name: str, weight: float) -> str:
    """Add a weight, and return its name: one that cdec can read, and that no other feature has."""
    name = name.replace("=", "_").replace(";", "_").replace("#", "_") or "_"
    while name in weights:
        name += "_"
    weights[name] = weight
    return name


def _lines(block: Block, names: list[str]) -> str:
    features = "".join(f"{name.replace('%', '%%')}=%s " for name in names)
    return format_lines(
        f"[X] ||| %s||| %s||| {features}{_RULE_COUNT}=1%s",
        block.sources,
        block.targets,
        *map(format_numbers, block.features.T),
        [links and f" ||| {links[:-1]}" for links in block.links],
    )
