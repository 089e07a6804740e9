import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, ModelFolder
from chiasm.errors import ChiasmError

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def _learn_file(folder: Path, name: str, encoding: str) -> None:
    from chiasm.training.inputs.paths import stands_alone
    from chiasm.training.teaching import teach_file

    if not stands_alone(Path(name)):
        raise ChiasmError(
            "TARGET is missing. Give the sentence and its translation, in quotes, or a memory."
        )
    ids = teach_file(folder, Path(name), encoding)
    which = f"correction {ids[0]}" if len(ids) == 1 else f"{len(ids):,} corrections"
    print(f"Learned {which} from {name}.", file=sys.stderr)


def learn(
    folder: ModelFolder,
    source: Annotated[
        str | None, Argument(metavar="SOURCE", help="A sentence, in quotes; or a file of pairs.")
    ] = None,
    target: Annotated[str | None, Argument(metavar="TARGET", help="Its right translation.")] = None,
    list_all: Annotated[
        bool, Option("--list", help="Print each correction's id, source and target.")
    ] = False,
    undo: Annotated[int | None, Option(metavar="ID", help="Forget this correction.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Teach a model a corrected pair, or a memory of them, with no retraining.

    The next translation uses it, even in a server that is running.
    """
    if (source is not None) + list_all + (undo is not None) != 1:
        raise ChiasmError("Give one of these: SOURCE and TARGET, a file, --list, or --undo ID.")
    if source is not None and target is None:
        _learn_file(folder, source, encoding)
        return

    from chiasm.api import Translator

    translator = Translator(folder)
    if source is not None and target is not None:
        id = translator.learn(source, target)
        print(f"Learned as correction {id}. `--undo {id}` forgets it.", file=sys.stderr)
    elif undo is not None:
        translator.undo(undo)
        print(f"Correction {undo} is forgotten.", file=sys.stderr)
    else:
        for id, *sides in translator.learned():
            print(id, *(side.translate(_ESCAPES) for side in sides), sep="\t")
