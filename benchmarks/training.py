"""Training time and memory, as multiples of eflomal's wall time on the same files."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import LANGUAGES, argument_parser, corpus, unpacked
from benchmarks.measure import CHIASM, eflomal, measure, print_table
from chiasm.model.folder import size_on_disk


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, default="multi30k")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--default-only", action="store_true", help="skip --no-tune and --dev")
    parser.add_argument("--keep", type=Path, help="a new folder for the default model")
    arguments = parser.parse_args()
    files = corpus(arguments.data, arguments.corpus)
    measure([*CHIASM, "demo"])  # compile first
    with TemporaryDirectory() as name:
        scratch = Path(name)
        source, target = (unpacked(path, scratch) for path in files.train)
        train = [*CHIASM, "train", source, target, "--tokenize", "none"]
        train += ["--threads", arguments.threads, "-o"]  # new folders, or steps would be reused
        costs = {"eflomal-align": eflomal(source, target, scratch)}
        if not arguments.default_only:
            costs["train --no-tune"] = measure([*train, scratch / "untuned", "--no-tune"])
            costs["train --dev"] = measure([*train, scratch / "dev", "--dev", *files.dev])
        model = arguments.keep or scratch / "held-out"
        costs["train"] = measure([*train, model])
        print(f"The default model takes {size_on_disk(model) / 1e6:.0f} MB.\n")
    unit = costs["eflomal-align"].wall
    print_table(
        ["Command", "Wall s", "× eflomal", "CPU s", "Peak MB"],
        [
            [
                f"`{name}`",
                f"{c.wall:.1f}",
                f"{c.wall / unit:.1f}",
                f"{c.cpu:.0f}",
                f"{c.megabytes:.0f}",
            ]
            for name, c in costs.items()
        ],
    )


if __name__ == "__main__":
    main()
