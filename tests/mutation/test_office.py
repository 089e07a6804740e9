"""Word and PowerPoint files, damaged in their XML and in their archive."""

import pytest

from chiasm import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.office.file import OfficeFile
from toys.office_files import slides_file, unzipped, word_file, zipped


def translate(content):
    file = OfficeFile(content, "client", ReadOptions(target_language="de"))
    return file, {unit.id: f"{unit.source} & so on" for unit in file.units}


def keeps_its_outline(translated):
    file, targets = translated
    assert file.with_targets(targets)._outline(targets) == file._outline(targets)


@pytest.mark.parametrize(
    ("build", "name"),
    [
        (word_file, "word/document.xml"),
        (word_file, "word/footnotes.xml"),
        (word_file, "word/_rels/document.xml.rels"),
        (slides_file, "ppt/slides/slide1.xml"),
    ],
)
def test_parts(survives, build, name):
    parts = {n: part for n, part in unzipped(build()).items() if "styles" not in n}

    def read(content):
        return translate(zipped(parts | {name: content}))

    survives(parts[name].decode(), read, keeps_its_outline, ["client"], 60)


def test_archive(seeds):
    parts = unzipped(word_file())
    sound = zipped({name: parts[name] for name in ("_rels/.rels", "word/document.xml")})
    for rng in seeds(500):
        place = rng.choice([rng.randrange(60), len(sound) - rng.randrange(1, 150)])
        try:
            result = translate(sound[:place] + rng.randbytes(1) + sound[place + 1 :])
        except ChiasmError as error:
            assert str(error).startswith("client")
        else:
            keeps_its_outline(result)
