"""The `chiasm` command. Each command imports what it needs when it runs, to keep `--help` quick."""

import gc
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from chiasm.api.basics import ChiasmError
from chiasm.api.out_of_memory import OutOfMemory
from chiasm.cli import (
    align,
    check,
    count,
    demo,
    evaluate,
    experiment,
    explain,
    export,
    import_,
    info,
    learn,
    lm,
    merge,
    pair,
    rules,
    search,
    serve,
    train,
    translate,
    tune,
    update,
)
from chiasm.cli.standard_output import prepare_streams
from chiasm.cli.terminal import reporting
from chiasm.cli.wildcards import expand_wildcards

USER_MISTAKE = 2
_LONGEST_SUMMARY = 120

#: The commands by who uses them, as `--help` lists them.
_GROUPS = {
    "For everyone": (demo.demo, train.train, translate.translate, explain.explain, info.info),
    "For maintainers of programs": (update.update, check.check),
    "For translators": (
        pair.pair,
        count.count,
        merge.merge,
        serve.serve,
        learn.learn,
        search.search,
        export.export,
    ),
    "For researchers": (
        tune.tune,
        evaluate.evaluate,
        align.align,
        lm.lm,
        rules.rules,
        import_.import_,
    ),
}
_GROUP_OF = {
    own.__name__.removesuffix("_"): title for title, group in _GROUPS.items() for own in group
}


class _Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        rows = defaultdict(list)
        for name, command in self.commands.items():
            summary = command.get_short_help_str(_LONGEST_SUMMARY)
            rows[_GROUP_OF.get(name, "For researchers")].append((f"{name:10}", summary))
        for title, own in rows.items():
            with formatter.section(title):
                formatter.write_dl(own)


app = typer.Typer(
    cls=_Grouped,
    help="Learn a translator from parallel text, on an ordinary CPU. Start with `chiasm demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _command in chain.from_iterable(_GROUPS.values()):
    _class = train.TrainCommand if _command is train.train else None
    app.command(_command.__name__.removesuffix("_"), cls=_class)(_command)
app.add_typer(experiment.app, name="experiment")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"chiasm {version('chiasm')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    words = expand_wildcards(arguments) if os.name == "nt" else list(arguments)
    try:
        try:
            with reporting():
                app(words, prog_name="chiasm")
        finally:
            with suppress(BrokenPipeError):
                sys.stdout.flush()
    except MemoryError:
        print(f"Error: {OutOfMemory()}", file=sys.stderr)
        return USER_MISTAKE
    except ChiasmError as error:
        print(f"Error: {error}", file=sys.stderr)
        return USER_MISTAKE
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def collect_seldom() -> None:
    """Run the cycle collector less often: it would walk a large document again and again."""
    gc.set_threshold(100_000)


def main() -> None:
    collect_seldom()
    prepare_streams()
    status = run(sys.argv[1:])
    with suppress(OSError):
        sys.stderr.flush()
    # A thread may still be waiting on standard input, which aborts an orderly shutdown.
    os._exit(status)
