"""How final marks are translated. A model without this part takes them for words."""

from operator import attrgetter

from chiasm.execution.steps import excerpt
from chiasm.model.model import Model
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree
from chiasm.text.form.endings import Ending, Endings, body_length


def _to_tree(endings: Endings) -> Tree:
    return {"rows": [[key, *map(list, ending)] for key, ending in endings.by_key.items()]}


def _from_tree(tree: Tree) -> Endings:
    return Endings({key: Ending(*map(tuple, marks)) for key, *marks in tree["rows"]})


ENDINGS = Part(excerpt("endings", attrgetter("endings"), "corpus"), _to_tree, _from_tree)


def searched_tokens(model: Model, tokens: list[str]) -> list[str]:
    """Return the tokens that need rules: not the final marks, if the model has this part."""
    return tokens[: body_length(tokens)] if ENDINGS.of(model) else tokens
