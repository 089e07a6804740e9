import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from chiasm.api.basics import ChiasmError
from chiasm.cli.parameters import AsJson, Encoding, Seed

if TYPE_CHECKING:
    from chiasm.api.evaluating import Scores

_METRICS = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER", "chrfpp": "chrF++"}


def _as_json(scores: "Scores") -> dict[str, Any]:
    names = (*_METRICS, "precisions", "brevity_penalty", "length_ratio", "signatures")
    entry = {name: getattr(scores, name) for name in names}
    if scores.baseline is not None:
        entry["baseline"] = _as_json(scores.baseline)
        entry |= {"p_values": scores.p_values, "intervals": scores.intervals}
    return entry


def _line(scores: "Scores", metric: str) -> str:
    line = f"{_METRICS[metric]:<4} {getattr(scores, metric):6.2f}"
    if scores.baseline is not None:
        baseline = getattr(scores.baseline, metric)
        line += f"  baseline {baseline:6.2f}, p = {scores.p_values[metric]:.4f}"
        line += f", difference {getattr(scores, metric) - baseline:+.2f}"
        if interval := scores.intervals[metric]:
            line += f" (95% interval {interval.low:+.2f} to {interval.high:+.2f})"
    if metric == "bleu":
        line += "  " + "/".join(f"{precision:.1f}" for precision in scores.precisions)
        line += f" (brevity penalty {scores.brevity_penalty:.3f}, "
        line += f"length ratio {scores.length_ratio:.3f})"
    return f"{line}\n     {scores.signatures[metric]}"


def evaluate(
    hypothesis: Annotated[Path, Argument(help="The translation to score.")],
    references: Annotated[list[Path], Argument(metavar="REFERENCE...", help="One file or more.")],
    baseline: Annotated[
        Path | None, Option(metavar="HYPOTHESIS", help="Test the difference from this translation.")
    ] = None,
    tokenize: Annotated[
        str | None, Option(metavar="NAME", help="sacreBLEU's: none, zh, char, … [default: 13a]")
    ] = None,
    links: Annotated[
        bool, Option("--links", help="The files hold word links: give the alignment error rate.")
    ] = False,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> None:
    """Score a translation: BLEU, chrF, TER and chrF++."""
    from chiasm.api.evaluating import evaluate_files, evaluate_links

    if links:
        if len(references) > 1 or baseline or tokenize:
            raise ChiasmError(
                "--links takes one file of gold links, and no --baseline or --tokenize."
            )
        rates = evaluate_links(hypothesis, references[0], encoding)
        print(json.dumps(rates._asdict()) if as_json else rates)
        return
    scores = evaluate_files(hypothesis, references, baseline, tokenize, encoding, seed)
    print(
        json.dumps(_as_json(scores)) if as_json else "\n".join(_line(scores, m) for m in _METRICS)
    )
