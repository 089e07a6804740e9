"""`chiasm.evaluate`."""

from collections.abc import Sequence
from pathlib import Path

from chiasm.api.checking import checked
from chiasm.metrics import evaluation
from chiasm.metrics.evaluation import Scores as Scores
from chiasm.metrics.link_errors import LinkScores, parse_gold, parse_marked_links, score_links
from chiasm.text.reading import iter_lines, read_parallel

evaluate = checked(evaluation.evaluate)
evaluate.__module__ = __name__  # where pickle must look for it


def evaluate_files(
    hypothesis: Path,
    references: Sequence[Path],
    baseline: Path | None,
    tokenize: str | None,
    encoding: str,
    seed: int,
) -> Scores:
    """Score files that match line by line."""
    lines, *texts = read_parallel([hypothesis, *references, *filter(None, [baseline])], encoding)
    compared = texts.pop() if baseline else None
    rows = list(zip(*texts, strict=True))
    return evaluation.evaluate(lines, rows, baseline=compared, tokenize=tokenize, seed=seed)


def evaluate_links(found: Path, gold: Path, encoding: str) -> LinkScores:
    """Score the last lines of any aligner's links."""
    pairs = parse_marked_links(iter_lines(found, encoding), str(found))
    right = parse_gold(iter_lines(gold, encoding), str(gold))
    return score_links([links.possible for links in pairs], right)
