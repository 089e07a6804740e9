"""Strict F1 and speed of `chiasm pair`, on the Text+Berg articles.

`sentence-alignment/` in the data folder holds `NAME.de`, `NAME.fr` and `NAME.gold`, for `dev` and
`test0` to `test6`. Each article is paired alone. Only groups that have both sides are counted, and
one is right only if it has exactly the lines of a gold group.
"""

import time
from pathlib import Path

from benchmarks.corpora import argument_parser
from benchmarks.measure import print_table
from chiasm.alignment.sentences.pairing import pair_sentences
from chiasm.text.reading import read_lines

ARTICLES = {"dev": ["dev"], "test": [f"test{number}" for number in range(7)]}


def sides(folder: Path, article: str) -> list[list[str]]:
    return [read_lines(folder / f"{article}.{language}") for language in ("de", "fr")]


def accuracy(folder: Path, split: str) -> dict[str, float]:
    gold, found, sure = set(), set(), set()
    for article in ARTICLES[split]:
        lines = read_lines(folder / f"{article}.gold")
        gold |= {(article, line.strip()) for line in lines if "[]" not in line}
        source, target = sides(folder, article)
        groups = [group for group in pair_sentences([source], [target]) if "[]" not in str(group)]
        found |= {(article, str(group)) for group in groups}
        sure |= {(article, str(group)) for group in groups if not group.is_doubtful}
    return {
        "Precision": len(found & gold) / len(found),
        "Recall": len(found & gold) / len(gold),
        "F1": 2 * len(found & gold) / (len(found) + len(gold)),
        "Doubtful": 1 - len(sure) / len(found),
        "Precision of the rest": len(sure & gold) / len(sure),
    }


def cpu_seconds(source: list[str], target: list[str]) -> float:
    start = time.process_time()
    pair_sentences([source], [target])
    return time.process_time() - start


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--split", choices=ARTICLES, default="dev")
    arguments = parser.parse_args()
    folder = arguments.data / "sentence-alignment"
    figures = accuracy(folder, arguments.split)
    print_table(list(figures), [[f"{value:.3f}" for value in figures.values()]])
    source, target = sides(folder, "dev")
    print()
    print_table(
        ["Source sentences", "CPU seconds"],
        [[len(source) * n, f"{cpu_seconds(source * n, target * n):.1f}"] for n in (1, 10, 40)],
    )


if __name__ == "__main__":
    main()
