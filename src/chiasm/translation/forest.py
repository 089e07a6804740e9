"""A sentence's forest, as plain records: all that the search built and kept, packed together."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from math import prod
from os import PathLike
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.model.rules import WrittenRule
from chiasm.search.batch import COPY, NO_GRAMMAR
from chiasm.search.forest import NONE, KeptForest
from chiasm.translation.decoding.batch import SentenceBatch
from chiasm.translation.decoding.decoded import RuleReader, translations
from chiasm.translation.decoding.line_decoder import LineDecoder, check_nbest
from chiasm.translation.hypergraph import Edge, Hypergraph, Node
from chiasm.translation.picture.forest import picture
from chiasm.translation.result import Translation


class Forest:
    """The hypergraph of a search. A derivation's score is the sum of its edges' scores.

    In a notebook it shows as a picture.
    """

    def __init__(self, line_decoder: LineDecoder, batch: SentenceBatch, kept: KeptForest) -> None:
        self._line_decoder, self._batch, self._kept = line_decoder, batch, kept
        #: The words that spans count. Final marks that the search does not see are left out.
        self.source_words: list[str] = batch.sentences[0].surfaces[: len(batch.sentences[0].body)]

    def __repr__(self) -> str:
        sizes = len(self._kept.starts) - 1, len(self._kept.edges)
        return "Forest({:,} nodes, {:,} edges)".format(*sizes)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Each comes after the tails of its edges, and the goal is the last."""
        reader = RuleReader(self._line_decoder.model, self._batch.sentences[0], self._batch.offered)
        rule_of = cache(partial(_rule, reader, self._batch))
        rows, nodes = list(self._edge_rows()), list[Node]()
        is_chart = self._line_decoder.model.components.distortion_limit is None
        for head, own in enumerate(rows):
            edges = []
            for score, tails, grammar, rule, start, end in own:
                below = [nodes[tail] for tail in tails]
                if grammar == NO_GRAMMAR:
                    start, end = 0, max((node.end for node in below), default=0)
                score -= sum(node.score for node in below)
                edges.append(Edge(head, tails, rule_of(grammar, rule), start, end, score))
            label = "X" if is_chart and edges[0].rule else "S" if head < len(rows) - 1 else "goal"
            nodes.append(_node(label, own[0][0], edges, nodes))
        return tuple(nodes)

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """In the order of their heads, so one pass computes inside scores."""
        return tuple(edge for node in self.nodes for edge in node.edges)

    @cached_property
    def derivation_count(self) -> int:
        """Exact, however large. Several derivations may have the same text."""
        counts: list[int] = []
        for own in self._edge_rows():
            counts.append(sum(prod(counts[tail] for tail in row[1]) for row in own))
        return counts[-1]

    def kbest(self, n: int) -> list[Translation]:
        """Return up to `n` distinct translations of the forest, best first, after any reranking."""
        check_nbest(n)
        line_decoder, batch = self._line_decoder, self._batch
        # The search repeats exactly, and so leaves the same forest.
        return translations(
            line_decoder.model, line_decoder.feature_names, batch, line_decoder.decode(batch, n)
        )

    def svg(self) -> str:
        """Return a picture. Of a large forest it shows the best derivations, and says so."""
        return picture(Hypergraph(self.source_words, self.nodes, self.edges, self.derivation_count))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture to an SVG file."""
        if not isinstance(path, str | PathLike) or Path(path).suffix.lower() != ".svg":
            raise ChiasmError(f"A forest is saved as a picture. Name an .svg file, not {path!r}.")
        try:
            Path(path).write_text(self.svg(), "utf-8")
        except OSError as error:
            raise ChiasmError(f"{path}: cannot be written: {error.strerror}.") from None

    def _repr_html_(self) -> str:
        return f'<div style="overflow-x: auto">{self.svg()}</div>'

    def _edge_rows(self) -> Iterator[list[tuple[float, tuple[int, ...], int, int, int, int]]]:
        """Yield each node's edges, with the scores of their best derivations."""
        edges, starts = self._kept.edges.tolist(), self._kept.starts.tolist()
        for first, stop in pairwise(starts):
            yield [
                (score, tuple(t for t in (one, other) if t != NONE), grammar, rule, start, end)
                for score, one, other, rule, grammar, start, end, _ in edges[first:stop]
            ]


def _rule(reader: RuleReader, batch: SentenceBatch, grammar: int, rule: int) -> WrittenRule | None:
    if grammar == NO_GRAMMAR:
        return None
    if grammar == COPY:
        return reader.copy_rule(rule, is_written=len(batch.numbered.copies[rule]) > 0)
    return reader.grammar_rule(grammar, rule)


def _node(label: str, score: float, edges: list[Edge], nodes: Sequence[Node]) -> Node:
    best = edges[0]
    tails = [nodes[tail] for tail in best.tails]
    target = best.rule.target if best.rule else ()
    if all(isinstance(symbol, str) for symbol in target):
        target = (*range(1, len(tails) + 1), *target)
    words = [w for s in target for w in ((s,) if isinstance(s, str) else tails[s - 1].words)]
    start = best.start if label == "X" else 0
    end = max([best.end, *(tail.end for tail in tails)])
    return Node(best.head, label, start, end, score, tuple(words), tuple(edges))
