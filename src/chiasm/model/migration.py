"""Reading the manifests of earlier format versions as one of the present version."""

from chiasm.storage.manifest import Tree


def upgraded(tree: Tree) -> Tree:
    """Return the tree in the present format. Version 1 differs from 2 only in what it may lack."""
    return _from_version_2(tree) if tree["format_version"] <= 2 else tree


def _from_version_2(tree: Tree) -> Tree:
    """Gather the parts. The networks' second set of weights, for the search alone, is dropped."""
    parts = {name: tree[name] for name in ("aligner", "memory") if tree.get(name)}
    added_features = list(tree["span_features"])
    if rescoring := tree["rescoring"]:
        parts["networks"] = {key: rescoring[key] for key in ("networks", "list_size")}
        added_features += rescoring["networks"]
    report = {key: value for key, value in tree["report"].items() if key != "steps"}
    return tree | {
        "parts": parts,
        "added_features": added_features,
        "confidence_weights": {},
        "report": report,
        "finished_steps": {},
    }
