"""What there is to say of one translation, for the terminal and the page alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby

from chiasm.model.model import Model
from chiasm.model.rules import WrittenRule
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.translation.step import Step
from chiasm.translation.trace import ScoredText


@dataclass(frozen=True)
class Placed:
    """A step on one side: the places of all the words under it, and of those in its own rule."""

    span: range
    words: tuple[int, ...]


@dataclass(frozen=True)
class Node:
    """A step, numbered from 1 from the top down. `children` fill the gaps X1 and X2."""

    number: int
    rule: WrittenRule
    source: Placed
    target: Placed
    children: tuple["Node", ...]
    joined: bool  # to the target word of the step before

    def subtree(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.subtree()


@dataclass(frozen=True)
class Share:
    """A feature's part in the score. The model's constant counts as a feature of value 1."""

    name: str
    value: float
    weight: float

    @property
    def score(self) -> float:
        return self.value * self.weight + 0.0  # never -0.0


@dataclass(frozen=True)
class Explanation:
    translation: ScoredText
    #: The steps that stand side by side at the top, in target order.
    roots: tuple[Node, ...]
    #: They add up to the translation's score.
    shares: tuple[Share, ...]
    #: Whether rules may have gaps, and glue joins the roots. Otherwise they are phrases.
    hierarchical: bool

    @property
    def nodes(self) -> list[Node]:
        """By number."""
        return [node for root in self.roots for node in root.subtree()]

    def target_runs(self) -> list[tuple[str, str]]:
        """Return runs of target words, each after its writer: `engine` or `memory`."""
        its = {place for n in self.nodes if n.rule.origin == "engine" for place in n.target.words}
        runs = groupby(enumerate(self.translation.target_words), lambda word: word[0] in its)
        return [
            ("engine" if is_its else "memory", " ".join(word for _, word in words))
            for is_its, words in runs
        ]

    @property
    def glued(self) -> bool:
        return self.hierarchical and len(self.roots) > 1


def _target_length(step: Step) -> int:
    own = sum(isinstance(symbol, str) for symbol in step.rule.target)
    return own + sum(map(_target_length, step.children))


def _node(step: Step, target_start: int, numbers: Iterator[int]) -> Node:
    number, place = next(numbers), target_start
    words, gap_starts = [], {}
    for symbol in () if step.joined else step.rule.target:
        if isinstance(symbol, str):
            words.append(place)
            place += 1
        else:
            gap_starts[symbol] = place
            place += _target_length(step.children[symbol - 1])
    children = tuple(
        _node(child, gap_starts[gap], numbers) for gap, child in enumerate(step.children, 1)
    )
    span = range(step.start, step.end)
    own = tuple(i for i in span if not any(i in child.source.span for child in children))
    target = Placed(range(target_start, place), tuple(words))
    return Node(number, step.rule, Placed(span, own), target, children, step.joined)


def roots_of(translation: ScoredText) -> tuple[Node, ...]:
    roots: list[Node] = []
    numbers = count(1)
    for step in translation.derivation:
        roots.append(_node(step, roots[-1].target.span.stop if roots else 0, numbers))
    return tuple(roots)


def explain(model: Model, translation: ScoredText) -> Explanation:
    shares = [Share(name, v, model.weights[name]) for name, v in translation.features.items()]
    if model.score_offset:
        shares.append(Share("(constant)", 1.0, model.score_offset))
    hierarchical = SYSTEMS[model.system].can(Capability.GAPS)
    return Explanation(translation, roots_of(translation), tuple(shares), hierarchical)
