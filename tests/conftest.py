import os
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import chiasm
from chiasm.cli.main import run
from chiasm.text.reading import read_parallel
from chiasm.training.demo_corpus import demo_files

# Property tests repeat exactly, and a first call may have to compile.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Real corpora and other toolkits' models, which are not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(scope="session")
def releases(shared_data, tmp_path_factory):
    """Real projects at two releases, unpacked. Tests that change them must work on a copy."""
    folder = tmp_path_factory.mktemp("releases")
    for archive in (shared_data / "releases").glob("*.tar.xz"):
        shutil.unpack_archive(archive, folder)
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def assert_refused(self, *mentions):
        """A user's mistake: status 2, and one message that says these things."""
        assert self.status == 2
        assert self.err.count("Error: ") == 1
        assert "Traceback" not in self.err
        for mention in mentions:
            assert str(mention) in self.err


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def invoke(*arguments):
        status = run(list(map(str, arguments)))
        return Outcome(status, *capsys.readouterr())

    return invoke


@pytest.fixture
def write(tmp_path):
    """Writes text, or bytes, to a file exactly as given."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def symlink():
    """Makes a link. Windows lets few users do that, and Wine only pretends to."""

    def make(link, leads_to):
        with suppress(OSError):
            Path(link).symlink_to(Path(leads_to))
        if not Path(link).is_symlink():
            pytest.skip("needs symbolic links")
        return Path(link)

    return make


@pytest.fixture(scope="session")
def demo_pairs():
    return list(zip(*read_parallel(demo_files("train")), strict=True))


@pytest.fixture(scope="session")
def demo_model(tmp_path_factory):
    """The folder of a model of the demo corpus. Tests that change it must work on a copy."""
    folder = tmp_path_factory.mktemp("models") / "demo"
    chiasm.train(demo_files("train"), folder, dev=demo_files("dev"))
    return folder


@pytest.fixture(scope="session")
def extras():
    """The libraries of `--neural` and `--base`. In CI, tests may not skip for want of them."""
    for module in ("torch", "sentencepiece", "ctranslate2", "transformers"):
        if find_spec(module) is None:
            stop = pytest.fail if os.environ.get("CHIASM_REQUIRE_EXTRAS") else pytest.skip
            stop(f"needs {module}")


@pytest.fixture
def msgfmt():
    """Asserts that gettext accepts a PO file, drafts included."""
    if not shutil.which("msgfmt"):
        pytest.skip("needs gettext")

    def check(content):
        for options in ([], ["--use-fuzzy"]):
            command = ["msgfmt", "-c", *options, "-o", "-", "-"]
            done = subprocess.run(command, input=content, capture_output=True)
            assert done.returncode == 0, done.stderr.decode()

    return check
