import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import Encoding
from chiasm.errors import ChiasmError


def pair(
    source: Annotated[Path, Argument(help="A document, or a file of one sentence per line.")],
    target: Annotated[Path, Argument(help="Its translation.")],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="MEMORY", help="A .tmx, .tsv or .csv file to write."),
    ] = None,
    folder: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Use this model's words too.")
    ] = None,
    links: Annotated[
        bool, Option("--links", help="Print each group's numbers, from 0, as in [6]:[6, 7].")
    ] = False,
    format_name: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="As for translate. [default: by suffix]"),
    ] = None,
    source_lang: Annotated[str | None, Option(metavar="L", help="A code such as en.")] = None,
    target_lang: Annotated[str | None, Option(metavar="L", help="A code such as de.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Make a memory from a document and its translation."""
    from chiasm.formats.language_pair import LanguagePair
    from chiasm.jobs.pair.memory import check_memory_path, write_memory
    from chiasm.jobs.pair.sentences import DocumentSentences, pair_documents
    from chiasm.model.folder import open_model
    from chiasm.storage.output import text_output
    from chiasm.text.language_codes import standard_code

    if output:
        check_memory_path(output, (source, target))
    model = open_model(folder) if folder else None
    languages = LanguagePair(
        standard_code(source_lang or (model.source.language.code if model else None)),
        standard_code(target_lang or (model.target.language.code if model else None)),
    )
    ours = DocumentSentences.read(source, encoding, format_name, languages.source)
    theirs = DocumentSentences.read(target, encoding, format_name, languages.target)
    if ours.sentences == theirs.sentences and (output or not links):
        raise ChiasmError(
            f"{source} and {target} have the same text. Give a document and its translation. "
            "A file that holds both languages, such as PO or XLIFF, goes to `chiasm train`."
        )
    pairs = list(pair_documents(ours, theirs, model))
    if output or not links:
        write_memory(pairs, languages, output)
    if links:
        with text_output(None) as out:
            out.writelines(f"{own.link}\n" for own in pairs)
    doubts = [own.group.is_doubtful for own in pairs if own.source and own.target]
    print(
        f"Pairs: {len(doubts):,}, of which doubtful: {sum(doubts):,}. "
        f"Sentences without a partner: {len(pairs) - len(doubts):,}.",
        file=sys.stderr,
    )
