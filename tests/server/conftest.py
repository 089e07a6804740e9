import shutil
import threading
from contextlib import ExitStack

import httpx
import pytest

import chiasm
from chiasm.server.access import Access
from chiasm.server.app import create_app
from chiasm.server.catalog import Catalog
from chiasm.server.listening import address_of, bind, new_server
from chiasm.server.request_queue import RequestLimits
from chiasm.training.demo_corpus import demo_files


@pytest.fixture(scope="session")
def english_german(tmp_path_factory):
    """Unlike `demo_model`, it has language codes."""
    folder = tmp_path_factory.mktemp("served") / "model"
    chiasm.train(
        demo_files("train"), folder, dev=demo_files("dev"), source_lang="en", target_lang="de"
    )
    return folder


@pytest.fixture
def folder(english_german, tmp_path):
    """A copy, which may be taught."""
    return shutil.copytree(english_german, tmp_path / "en-de")


@pytest.fixture
def translator(folder):
    return chiasm.Translator(folder)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, demo_pairs):
    """Trains a small model with these language codes. It translates German into English."""

    def train(source, target):
        pairs = [(german, english) for english, german in demo_pairs[:200]]
        folder = tmp_path_factory.mktemp("tiny") / "model"
        chiasm.train(pairs, folder, source_lang=source, target_lang=target, tune=False)
        return folder

    return train


@pytest.fixture
def start():
    """Starts a real server on a free loopback port, and returns a client for it.

    With `loopback=False` it applies the rules for a public address, though it listens on none.
    """
    with ExitStack() as stack:

        def start_server(*translators, key=None, loopback=True, **limits):
            catalog = Catalog([(f"model {n}", t) for n, t in enumerate(translators)])
            app = create_app(catalog, Access(loopback, key), 2, RequestLimits(**limits))
            server = new_server(app, RequestLimits(**limits))
            listener = stack.enter_context(bind("127.0.0.1", 0))
            address = address_of(listener)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return stack.enter_context(httpx.Client(base_url=address, trust_env=False, timeout=120))

        yield start_server


@pytest.fixture
def client(start, translator):
    return start(translator)
