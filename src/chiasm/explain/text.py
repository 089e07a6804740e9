"""An explanation as lines for a terminal."""

from collections.abc import Iterator, Sequence

from chiasm.text.display import counted, visible
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.picture.explanation import Explanation, Node


def span_text(span: range) -> str:
    return f"[{span.start}:{span.stop}]"


def _rule(explanation: Explanation, node: Node) -> str:
    return visible(str(node.rule) if explanation.hierarchical else node.rule.pair)


def _label(explanation: Explanation, node: Node) -> str:
    note = (
        f"  {node.rule.fate}"
        if node.rule.is_copy
        else "  the same target word"
        if node.joined
        else "  from the engine"
        if node.rule.origin == "engine"
        else ""
    )
    return f"{_rule(explanation, node)}  {span_text(node.source.span)}{note}"


def _branches(explanation: Explanation, nodes: Sequence[Node], in_gaps: bool) -> Iterator[str]:
    for place, node in enumerate(nodes, 1):
        fork, stem = ("└─ ", "   ") if place == len(nodes) else ("├─ ", "│  ")
        yield fork + (f"X{place}: " if in_gaps else "") + _label(explanation, node)
        yield from (stem + line for line in _branches(explanation, node.children, in_gaps=True))


def tree_lines(explanation: Explanation) -> Iterator[str]:
    """The derivation. A chain of glue rules is drawn as one node."""
    roots = explanation.roots
    if explanation.hierarchical and len(roots) == 1:
        yield _label(explanation, roots[0])
        yield from _branches(explanation, roots[0].children, in_gaps=True)
        return
    if explanation.hierarchical:
        yield f"S: {counted(len(roots), 'part')}, glued in order"
    else:
        yield f"{counted(len(roots), 'phrase')}, in target order"
    yield from _branches(explanation, roots, in_gaps=False)


def _share_lines(explanation: Explanation) -> Iterator[str]:
    rows = [("feature", "value", "weight", "share")]
    rows += [
        (visible(share.name), f"{share.value:.4f}", f"{share.weight:.4f}", f"{share.score:.4f}")
        for share in explanation.shares
    ]
    rows.append(("total", "", "", f"{explanation.translation.score:.4f}"))
    width = max(len(name) for name, *_ in rows)
    for name, *numbers in rows:
        yield name.ljust(width) + "".join(f" {number:>10}" for number in numbers)


def _origin_lines(explanation: Explanation) -> Iterator[str]:
    examples = {_rule(explanation, node): node.rule.example for node in explanation.nodes}
    for rule, example in examples.items():
        if example is not None:
            label = f"line {example.line}:" if example.line else "taught:"
            yield rule
            yield f"  {label} {visible(example.source)}"
            yield f"  {' ' * len(label)} {visible(example.target)}"


def _writer_lines(explanation: Explanation) -> Iterator[str]:
    if "engine_rules" in explanation.translation.features:
        for writer, words in explanation.target_runs():
            yield f"{writer}  {visible(words)}"


def _match_section(match: Match | None) -> dict[str, list[str]]:
    if match is None:
        return {}
    heading = f"Closest match, {match.similarity:.0%} alike"
    return {heading: [visible(match.source), visible(match.target)]}


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    translation = explanation.translation
    yield f"  {visible(translation.source_text)}"
    yield f"→ {visible(translation.text)}"
    unknown = " ".join(dict.fromkeys(translation.unknown_words))
    sections = {
        "Confidence": [f"{translation.confidence:.0%} of the draft is expected to need no edit"],
        **_match_section(translation.match),
        "Where the words came from": _writer_lines(explanation),
        "Derivation, with the source words [start:end] of each step": tree_lines(explanation),
        "Score: each share is value × weight, and higher is better": _share_lines(explanation),
        "Unknown words": [visible(unknown) or "none"],
        "A training pair that each rule came from": _origin_lines(explanation),
    }
    for heading, lines in sections.items():
        if indented := [f"  {line}" for line in lines]:
            yield from ("", heading, *indented)
