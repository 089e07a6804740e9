"""The decoding benchmark's results, as Markdown tables and a plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import print_table

OURS = "chiasm"
#: By system: the peers' setting in the comparison of quality.
HEADLINE_POP_LIMITS = {"hiero": 200, "phrase": 400}
#: Peers print rounded scores, so means that are closer than this count as equal.
_ROUNDING = 1e-4
_COLOURS = {OURS: "#d55e00", "Moses": "#0072b2", "Moses2": "#009e73", "cdec": "#cc79a7"}


@dataclass(frozen=True)
class Result:
    """Medians over the runs of one decoder at one pop limit."""

    decoder: str
    pop_limit: int
    runs: int
    loading_seconds: float
    decoding_seconds: float
    words_per_second: float
    megabytes: float
    megabytes_less_idle: float
    mean_score: float


def print_results(results: Sequence[Result]) -> None:
    header = ["Decoder", "Pop limit", "Runs", "Loading s", "Decoding s", "Words/s", "Peak MB"]
    rows = [
        [
            r.decoder,
            r.pop_limit,
            r.runs,
            f"{r.loading_seconds:.1f}",
            f"{r.decoding_seconds:.2f}",
            f"{r.words_per_second:,.0f}",
            f"{r.megabytes:.0f}",
            f"{r.megabytes_less_idle:.0f}",
            f"{r.mean_score:.4f}",
        ]
        for r in results
    ]
    print_table([*header, "Less idle MB", "Mean score"], rows)


def _headline_row(peer: Result, ours: Sequence[Result]) -> list[object]:
    row: list[object] = [peer.decoder, f"{peer.mean_score:.4f}", f"{peer.words_per_second:,.0f}"]
    as_good = [r for r in ours if r.mean_score >= peer.mean_score - _ROUNDING]
    if not as_good:
        return [*row, "none scores as well", "", "", ""]
    best = max(as_good, key=lambda r: r.words_per_second)
    row += [best.pop_limit, f"{best.mean_score:.4f}", f"{best.words_per_second:,.0f}"]
    return [*row, f"{best.words_per_second / peer.words_per_second:.1f}×"]


def print_headline(results: Sequence[Result], headline: int) -> None:
    """Each peer against chiasm's fastest setting that scores as well or better."""
    ours = [r for r in results if r.decoder == OURS]
    peers = [r for r in results if r.decoder != OURS and r.pop_limit == headline]
    figures = ["Mean score", "Words/s"]
    print_table(
        [f"At pop limit {headline}", *figures, "chiasm's pop limit", *figures, "Ratio"],
        [_headline_row(peer, ours) for peer in peers],
    )


def plot(results: Sequence[Result], headline: int, title: str, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    for decoder, colour in _COLOURS.items():
        curve = [r for r in results if r.decoder == decoder]
        points = [(r.decoding_seconds, r.mean_score) for r in curve]
        if points:
            axes.plot(*zip(*points, strict=True), "o-", color=colour, label=decoder, markersize=4)
        offset = (-8, 7) if decoder in (OURS, "Moses2") else (8, -11)
        for result, point in zip(curve, points, strict=True):
            if result.pop_limit in (10, 30, headline, 1000):
                axes.annotate(
                    str(result.pop_limit),
                    point,
                    offset,
                    textcoords="offset points",
                    ha="center",
                    color=colour,
                    fontsize=8,
                )
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.set_xlabel("Seconds to decode on one thread, loading excluded (labels are pop limits)")
    axes.set_ylabel("Mean model score (higher is better)")
    axes.set_title(title)
    axes.margins(0.07)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=130)
