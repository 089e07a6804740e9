"""An explanation as HTML that needs no script and makes no request."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

from chiasm.text.display import is_right_to_left, markup
from chiasm.translation.picture.drawing import alignment_grid, classes, linked_trees
from chiasm.translation.picture.explanation import Explanation, Node, Share
from chiasm.translation.trace import Trace


def _direction(words: Iterable[str]) -> str:
    return "rtl" if is_right_to_left(words) else "ltr"


def _line(text: str, kind: str = "") -> str:
    return f'<div class="{kind}" dir="{_direction(text.split())}">{markup(text)}</div>'


def _panel(heading: str, note: str, content: str, direction: str = "ltr") -> str:
    return (
        f'<div class="panel"><div class="heading" role="heading" aria-level="2">{heading} '
        f'<span class="note">{note}</span></div>'
        f'<div class="scroll" dir="{direction}">{content}</div></div>'
    )


def _figures(*numbers: float) -> str:
    return "".join(f'<td class="figure">{n:.3f}</td>'.replace("-", "−") for n in numbers)


def _share_row(share: Share, lowest: float, extent: float) -> str:
    """Bars grow left and right from a common zero."""
    start, width = (min(share.score, 0) - lowest) / extent, abs(share.score) / extent
    kind = "loss" if share.score < 0 else "gain"
    bar = f'<div class="{kind}" style="margin-left:{start:.1%};width:{width:.1%}"></div>'
    figures = _figures(share.value, share.weight, share.score)
    return f'<tr><td>{markup(share.name)}</td>{figures}<td><div class="bar">{bar}</div></td></tr>'


def _share_table(explanation: Explanation) -> str:
    scores = [0.0, *(share.score for share in explanation.shares)]
    lowest, extent = min(scores), max(scores) - min(scores) or 1.0
    head = "".join(f'<th class="figure">{name}</th>' for name in ("Value", "Weight", "Share"))
    rows = "".join(_share_row(share, lowest, extent) for share in explanation.shares)
    total = f'<td colspan="3">Total</td>{_figures(explanation.translation.score)}'
    return (
        f"<table><tr><th>Feature</th>{head}<th></th></tr>{rows}"
        f'<tr class="total">{total}</tr></table>'
    )


def _side(node: Node, symbols: Sequence[str | int], direction: str) -> str:
    parts = (
        f"<bdi>{markup(symbol)}</bdi>"
        if isinstance(symbol, str)
        else f'<bdi class="gap {classes(node.children[symbol - 1])}">X{symbol}</bdi>'
        for symbol in symbols
    )
    return f'<span class="side" dir="{direction}">{" ".join(parts)}</span>'


def _origin(node: Node) -> str:
    example = node.rule.example
    if example is None:
        kind = "An unknown word, " if node.rule.origin == "unknown" else ""
        note = (kind + node.rule.fate).capitalize() if node.rule.is_copy else ""
        note = "From the engine" if node.rule.origin == "engine" else note
        return f'<td></td><td class="note">{note}</td>'
    pair = _line(example.source) + _line(example.target)
    return f'<td class="figure">{example.line or "taught"}</td><td class="example">{pair}</td>'


def _rule_table(explanation: Explanation) -> str:
    translation, nodes = explanation.translation, explanation.nodes
    source, target = _direction(translation.source_words), _direction(translation.target_words)
    notation = ("X → ⟨" if explanation.hierarchical else "⟨", ",", "⟩")
    opening, comma, closing = (f'<span class="notation">{mark}</span>' for mark in notation)
    rows = "".join(
        f'<tr class="{classes(node)}"><td><span class="badge">{node.number}</span></td>'
        f'<td class="rule">{opening} {_side(node, node.rule.source, source)} {comma} '
        f"{_side(node, node.rule.target, target)} {closing}</td>{_origin(node)}</tr>"
        for node in nodes
    )
    origin = '<th class="figure">Line</th><th>A training pair that it came from</th>'
    if all(node.rule.example is None for node in nodes):
        origin = '<th colspan="2"></th>'
    return f'<table class="rules"><tr><th></th><th>Rule</th>{origin}</tr>{rows}</table>'


def _style(explanation: Explanation) -> str:
    """Pointing at any part of a step lights up all its other parts."""
    hovering = "".join(
        f".chiasm:has(.n{n}:hover) .scroll .step.n{n} {{ opacity: 1; --lit: var(--tint); }}\n"
        for n in range(1, len(explanation.nodes) + 1)
    )
    return files(__package__).joinpath("fragment.css").read_text("utf-8") + hovering


def _unknown_words(explanation: Explanation) -> str:
    words = dict.fromkeys(explanation.translation.unknown_words)
    listed = " ".join(f"<bdi>{markup(word)}</bdi>" for word in words)
    return f'<div class="unknown note">Unknown words: {listed}</div>' if words else ""


def _trust(translation: Trace) -> str:
    note, match = f"Confidence {translation.confidence:.0%}", translation.match
    if match is None:
        return f'<div class="note">{note}</div>'
    pair = _line(match.source) + _line(match.target)
    return (
        f'<div class="note">{note}. The closest match is {match.similarity:.0%} alike:{pair}</div>'
    )


def fragment(explanation: Explanation) -> str:
    """For a notebook, or any other page."""
    translation = explanation.translation
    direction = _direction(translation.source_words)
    steps = "A number and colour for each rule" + "; S is glue" * explanation.glued
    if not explanation.hierarchical:
        steps = "Phrases are numbered in target order"
    parts = (
        f'<div class="chiasm"><style>{_style(explanation)}</style>',
        _line(translation.source_text, "sentence"),
        _line(translation.text, "sentence"),
        _unknown_words(explanation),
        _trust(translation),
        _panel("Derivation", steps, linked_trees(explanation), direction),
        _panel("Rules", "", _rule_table(explanation)),
        '<div class="panels">',
        _panel("Word alignment", "A box for each rule", alignment_grid(explanation), direction),
        _panel("Score", "Value × weight; higher is better", _share_table(explanation)),
        "</div></div>",
    )
    return "\n".join(parts)
