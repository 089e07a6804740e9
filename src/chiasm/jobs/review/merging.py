"""Putting the targets of a reviewed XLIFF into a translation of its source."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from chiasm.checks.knowledge import Knowledge
from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.file import File
from chiasm.formats.record import check_replaceable, merged_line, whole_line
from chiasm.formats.table import LINES, Format, Kind, format_by_suffix, format_of
from chiasm.formats.unit import State, Unit
from chiasm.formats.xliff.review.reading import header_of, sentences_of
from chiasm.formats.xliff.review.sentence import Header
from chiasm.formats.xml.parsing import open_xml
from chiasm.jobs.check.finding import Finding, count_of
from chiasm.jobs.drafting import awaiting_drafts
from chiasm.jobs.fill.output import Output
from chiasm.jobs.fill.places import check_apart, check_output, is_for_review
from chiasm.jobs.fill.route import Route
from chiasm.jobs.fill.updating import TargetUpdate, serves_as_template
from chiasm.jobs.review.reviewed import Mismatch, ReviewedFile
from chiasm.jobs.review.source import as_new_target, read_source, source_digest
from chiasm.text.display import counted, first_few, visible
from chiasm.text.reading import read_bytes
from chiasm.translation.paragraphs import ParagraphSplitter


@dataclass(frozen=True)
class MergeReport:
    """What `chiasm merge` found, and whether it wrote the translation."""

    #: Their places are in the XLIFF.
    findings: list[Finding]
    #: False if a person's translation has an error.
    is_written: bool
    #: These three count the XLIFF's units.
    reviewed: int
    unreviewed: int
    empty: int

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

    def __str__(self) -> str:
        return (
            f"Units: {self.reviewed:,} reviewed, {self.unreviewed:,} unreviewed, "
            f"{self.empty:,} empty. Checks: {count_of(self.findings)}."
        )


class Merge:
    """A source and its XLIFF, which are known to belong together."""

    def __init__(self, route: Route, xliff: Path) -> None:
        root = open_xml(xliff, "xliff")
        if not root.get("version", "1").startswith("1"):
            raise ChiasmError(f"{xliff} is not XLIFF 1.2, as chiasm wrote it. Save it as that.")
        self.header = header = header_of(root)
        content, languages = read_bytes(route.file), header.languages
        if header.digest and header.digest != source_digest(content):
            raise _changed(route, xliff, f"its digest is not that of {visible(header.original)}")
        self._format = format_of(route.file, route.format_name or header.format_name or None)
        name = route.format_name or _chosen_format(route, header)
        route = replace(route, languages=(languages.source, languages.target), format_name=name)
        _check_output(route, self._format, xliff)
        self._route, self._source = route, read_source(route, self._format, content)
        self._format = self._format.as_found_in(self._source)
        file, _ = as_new_target(route, self._format, self._source)
        splitter = ParagraphSplitter(*route.languages, has_single_spaces=header.has_single_spaces)
        try:
            self._reviewed = ReviewedFile(file, sentences_of(root, str(xliff)), splitter)
        except Mismatch as cause:
            raise _changed(route, xliff, f"as for the XLIFF, {cause}") from None

    def run(self, knowledge: Knowledge, skip: Collection[str] = ()) -> MergeReport:
        """Check the targets, and write all of them or none."""
        reviewed = self._reviewed
        found = reviewed.findings(knowledge, skip)
        if is_sound := not any(forbids for _, forbids in found):
            if self._format.kind in (Kind.LINES, Kind.DOCUMENT):
                _write_whole(self._route, self._source, reviewed)
            else:
                _update(self._route, self._format, self._source, reviewed)
        return MergeReport(
            [finding for finding, _ in found],
            is_sound,
            reviewed.count(State.REVIEWED),
            reviewed.count(State.OUR_DRAFT, State.UNREVIEWED),
            reviewed.count(State.EMPTY),
        )


def _changed(route: Route, xliff: Path, sign: str) -> ChiasmError:
    return ChiasmError(
        f"{route.name} has changed since {xliff} was made, or is another file: {sign}. Give the "
        f"file that it was made from. Or run `chiasm translate MODEL {route.name} -o {xliff}` "
        "again, which keeps the reviewer's edits."
    )


def _chosen_format(route: Route, header: Header) -> str | None:
    """Return the `--format` that `translate` was given, if the suffix says otherwise."""
    by_suffix = format_by_suffix(route.file) if route.file else None
    return None if header.format_name in ("", (by_suffix or LINES).name) else header.format_name


def _check_output(route: Route, format: Format, xliff: Path) -> None:
    assert route.file is not None and route.output is not None
    check_apart([xliff], [route.output])
    if route.is_in_place and format.kind is not Kind.BILINGUAL:
        raise ChiasmError(
            f"The output {route.output} is the source, which a later merge needs. "
            "Choose another name."
        )
    if is_for_review(route, format):
        raise ChiasmError(f"{route.output}: a merge is in its source's format. Choose that suffix.")
    check_output(route, format)


def _write_whole(route: Route, source: File, reviewed: ReviewedFile) -> None:
    """An earlier merge that nobody has changed gives way to a later one, but not to mere drafts."""
    output, content = Output(route), source.write(reviewed.targets)
    is_earlier = reviewed.of_people and merged_line(output.content or b"") in output.record.lines
    if route.output and not (route.overwrite or is_earlier or content == output.content):
        check_replaceable(route.output, source.content)
    output.save(content, ((merged_line if reviewed.of_people else whole_line)(content),))


def _update(route: Route, format: Format, source: File, reviewed: ReviewedFile) -> None:
    """People's values stay. With `overwrite`, they give way to the reviewer's, never to drafts."""
    update = TargetUpdate(route, format, source, serves_as_template(route, format, source))
    targets, of_people = reviewed.targets, reviewed.of_people
    free = awaiting_drafts(update.open_units)
    open_ids = {unit.id for unit in free}
    # What awaits review in the source itself is in the XLIFF only if `--redraft` put it there.
    before = {unit.id: unit.target for unit in reviewed.split.file.units}
    for unit in update.units:
        is_as_sent = bool(unit.target) and unit.target == before.get(unit.id)
        is_replaced = is_as_sent or (route.overwrite and unit.id in of_people)
        open_ids |= {unit.id} if is_replaced and unit.state is not State.LOCKED else set()
    present = {unit.id: unit.target for unit in update.units}
    written = {id: target for id, target in targets.items() if id in open_ids}
    ours = {id: t for id, t in written.items() if isinstance(t, Draft) and id not in of_people}
    update.save(_copies(free) | ours, {id: written[id] for id in written.keys() - ours.keys()})
    unwritten = of_people - open_ids
    _report_kept(
        route, [i for i in targets if i in unwritten and present.get(i) != str(targets[i])]
    )


def _copies(units: Iterable[Unit]) -> dict[str, Draft]:
    """Return the drafts of the units that need no review, as they are only copied or blank."""
    return {u.id: Draft(u.source) for u in units if u.is_verbatim or not u.source.strip()}


def _report_kept(route: Route, ids: list[str]) -> None:
    if names := [visible(f"{id:.60}") for id in ids]:
        logging.getLogger("chiasm").warning(
            f"Not merged, because {route.output} has another translation by a person: "
            f"{counted(len(names), 'reviewed unit')} ({first_few(names, 20)}). "
            "--overwrite puts the reviewer's in their place."
        )
