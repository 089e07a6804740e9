import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from chiasm.cli.parameters import AsJson, Encoding, Seed

if TYPE_CHECKING:
    from chiasm.api.evaluating import Scores

_METRICS = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER", "chrfpp": "chrF++"}


def _as_json(scores: "Scores") -> dict[str, Any]:
    names = (*_METRICS, "precisions", "brevity_penalty", "length_ratio", "signatures")
    entry = {name: getattr(scores, name) for name in names}
    if scores.baseline is not None:
        entry |= {"baseline": _as_json(scores.baseline), "p_values": scores.p_values}
    return entry


def _line(scores: "Scores", metric: str) -> str:
    line = f"{_METRICS[metric]:<4} {getattr(scores, metric):6.2f}"
    if scores.baseline is not None:
        line += (
            f"  baseline {getattr(scores.baseline, metric):6.2f}, p = {scores.p_values[metric]:.3f}"
        )
    if metric == "bleu":
        line += "  " + "/".join(f"{precision:.1f}" for precision in scores.precisions)
        line += f" (brevity penalty {scores.brevity_penalty:.3f}, "
        line += f"length ratio {scores.length_ratio:.3f})"
    return f"{line}\n     {scores.signatures[metric]}"


def evaluate(
    hypothesis: Annotated[Path, Argument(help="The translation to score.")],
    references: Annotated[list[Path], Argument(metavar="REFERENCE...", help="One file or more.")],
    baseline: Annotated[
        Path | None, Option(metavar="HYPOTHESIS", help="Compare with this, by paired bootstrap.")
    ] = None,
    tokenize: Annotated[
        str | None, Option(metavar="NAME", help="sacreBLEU's: none, zh, char, … [default: 13a]")
    ] = None,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> None:
    """Score a translation: BLEU, chrF, TER and chrF++."""
    from chiasm.api.evaluating import evaluate_files

    scores = evaluate_files(hypothesis, references, baseline, tokenize, encoding, seed)
    print(
        json.dumps(_as_json(scores)) if as_json else "\n".join(_line(scores, m) for m in _METRICS)
    )
