"""Translating a sentence per line, from a file or a pipe."""

import sys

from chiasm.errors import ChiasmError
from chiasm.formats.lines import LINE_BREAK
from chiasm.jobs.drafting import warn_of_undone
from chiasm.jobs.fill.job import Job, progress_bar
from chiasm.storage.output import text_output
from chiasm.text.reading import iter_lines
from chiasm.text.streaming import as_they_arrive
from chiasm.text.trees.parsers import open_parser
from chiasm.toolkits.moses_text import nbest_line
from chiasm.translation.decoding.line_decoder import check_nbest
from chiasm.translation.decoding.source import parse
from chiasm.translation.result import Translation
from chiasm.translation.rule_sources.constituents import check_uses_trees


def translate_lines(job: Job) -> None:
    """Write each line's translation as soon as the line arrives."""
    nbest, trees = job.nbest, job.trees
    model, file, tally = job.drafter.model, job.file, job.tally
    check_nbest(nbest or 1)
    if nbest and job.threshold.minimum:
        raise ChiasmError("--min-confidence does not apply to --nbest. Leave one of them out.")
    parser = None
    if trees is not None:
        check_uses_trees(model)
        parser = open_parser(trees, job.encoding)
    total = _checked_count(job) if file and file.is_file() else 0
    has_bar = job.output or not sys.stdout.isatty()
    done = 0
    with text_output(job.output) as out, progress_bar(total if has_bar else 0) as advance:
        for typed in as_they_arrive(iter_lines(file, job.encoding)):
            lines = [line.strip(" \t") for line in typed]
            parses = parse(model, lines, parser, done + 1) if parser else None
            lists = job.drafter.nbest(lines, nbest or 1, job.threads, done + 1, parses)
            for source, found in zip(typed, lists, strict=True):
                for line in _output_lines(job, done, source, found):
                    print(LINE_BREAK.sub(" ", line), file=out)
                tally.add(found[0])
                done += 1
                advance(1)
            out.flush()
        if parser:
            parser.finish()


def _output_lines(job: Job, number: int, typed: str, found: list[Translation]) -> list[str]:
    for error in found[0].errors[:1]:
        warn_of_undone(f"{job.name}, line {number + 1}", typed, error.message)
    if job.nbest:
        return [nbest_line(number, r.text, r.features, r.score) for r in found]
    [best] = found
    is_judged = job.threshold.minimum > 0 and best.source_text
    if is_judged and not job.threshold.admits(best.confidence):
        return [typed if job.is_in_place else ""]
    return [best.text]


def _checked_count(job: Job) -> int:
    """Count a file's lines, which also finds a bad one before any output is written."""
    number = 0
    for number, line in enumerate(iter_lines(job.file, job.encoding), 1):
        job.check_length(line.strip(" \t"), number)
    return number
