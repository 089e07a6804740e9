import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.api.basics import ChiasmError
from chiasm.cli.parameters import Encoding, ModelFolder

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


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
    from chiasm.api.teaching import check_not_files, learn_file
    from chiasm.api.translator import Translator

    if source is not None and target is None:
        ids = learn_file(folder, Path(source), encoding)
        which = f"correction {ids[0]}" if len(ids) == 1 else f"{len(ids):,} corrections"
        print(f"Learned {which} from {source}.", file=sys.stderr)
    elif source is not None and target is not None:
        check_not_files(folder, source, target)
        id = Translator(folder).learn(source, target)
        print(f"Learned as correction {id}. `--undo {id}` forgets it.", file=sys.stderr)
    elif undo is not None:
        Translator(folder).undo(undo)
        print(f"Correction {undo} is forgotten.", file=sys.stderr)
    else:
        for id, *sides in Translator(folder).learned():
            print(id, *(side.translate(_ESCAPES) for side in sides), sep="\t")
