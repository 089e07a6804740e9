"""The two encoder-decoders of `train --neural`, which rerank a model's k-best lists."""

from dataclasses import dataclass

from chiasm.execution.steps import TrainingStep
from chiasm.execution.workers import Workers
from chiasm.extras import require_extra
from chiasm.kernels.arrays import Array
from chiasm.model.model import Examples, Sides
from chiasm.model.parts.part import Part
from chiasm.neural.subwords import Subwords
from chiasm.storage.manifest import Tree
from chiasm.storage.results import Results
from chiasm.text.corpus import Sentences


@dataclass(frozen=True)
class NeuralModel:
    source: Subwords
    target: Subwords
    #: Of the network that reads the target forwards, and of the one that reads it backwards.
    weights: list[dict[str, Array]]


def require_libraries(purpose: str) -> None:
    require_extra("neural", purpose, "torch", "sentencepiece")


def _cut(text: Sentences, words: list[str]) -> tuple[Subwords, Sentences]:
    subwords = Subwords.learn(text, words)
    return subwords, subwords.cut([words[id] for id in row.tolist()] for row in text)


def _train(
    examples: Examples, sides: Sides, is_wanted: bool, seed: int, workers: Workers, results: Results
) -> NeuralModel | None:
    if not is_wanted:
        return None
    from chiasm.neural.learning import train_networks

    ours, source = _cut(examples.source, sides.source.vocabulary.words())
    theirs, target = _cut(examples.target, sides.target.vocabulary.words())
    sizes = len(ours), len(theirs)
    weights = train_networks((source, target), sizes, seed, workers.threads, results)
    return NeuralModel(ours, theirs, weights)


def _to_tree(part: NeuralModel) -> Tree:
    sides = {"source": part.source, "target": part.target}
    return {"weights": part.weights} | {
        name: {"definition": own.definition, "numbers": own.numbers} for name, own in sides.items()
    }


def _from_tree(tree: Tree) -> NeuralModel:
    return NeuralModel(Subwords(**tree["source"]), Subwords(**tree["target"]), tree["weights"])


NEURAL = Part(
    TrainingStep(
        "neural",
        _train,
        ("examples", "sides", "wants_neural", "seed", "workers", "results"),
        "Networks",
    ),
    _to_tree,
    _from_tree,
    is_learned_once=True,  # they would gain little from the held-out pairs, for twice the time
    is_extra=True,
)
