import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, Memory, Scheduler, Threads
from chiasm.errors import ChiasmError
from chiasm.training.options import Tokenization


def lm(
    text: Annotated[Path, Argument(help="One sentence per line.")],
    output: Annotated[Path, Option("-o", "--output", metavar="ARPA", help="The file to write.")],
    order: Annotated[int, Option(min=1, max=6, metavar="N", help="The longest n-gram.")] = 5,
    tokenize: Annotated[Tokenization, Option(help="none only splits on spaces.")] = "none",
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Estimate a Kneser-Ney language model."""
    from chiasm.execution.resources import resources
    from chiasm.lm.arpa import write_arpa
    from chiasm.lm.kneser_ney import estimate
    from chiasm.storage.output import text_output
    from chiasm.text.language import tokenize_plain_lines
    from chiasm.text.reading import read_lines
    from chiasm.text.vocabulary import encode
    from chiasm.toolkits.arpa_words import arpa_spellings
    from chiasm.training.needs import language_model_needs

    vocabulary, sentences = encode(tokenize_plain_lines(read_lines(text, encoding), tokenize))
    if len(sentences.words) == 0:
        raise ChiasmError(f"{text} holds no words. Give a file with one sentence per line.")
    needs = language_model_needs(len(sentences.words))
    with text_output(output) as file, resources(threads, memory, scheduler) as allowed:
        with allowed.workers(needs) as workers:
            ngrams = estimate(sentences, len(vocabulary), order, workers)
        write_arpa(ngrams, arpa_spellings(vocabulary.words()), file)
    logging.getLogger("chiasm").info(f"Wrote {len(ngrams.word):,} n-grams to {output}.")
