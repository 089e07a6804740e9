import logging
from contextlib import contextmanager

import pytest

from chiasm.model.folder import open_model


@pytest.fixture
def contents():
    """A model's arrays, which are named by their content, and its weights."""

    def of(folder):
        model = open_model(folder, verify_afresh=True)
        return sorted(p.name for p in folder.glob("*.npy")), model.weights, model.report.get("dev")

    return of


@pytest.fixture
def steps():
    """Collects the steps that finish. Once `after` have, the next to begin raises `fault`."""

    @contextmanager
    def watching(after=None, fault=KeyboardInterrupt):
        done = []

        def hear(record):
            if "done" in record.msg:
                done.append(record.args[0])
            elif after is not None and len(done) >= after:
                raise fault

        logger = logging.getLogger("chiasm.steps")
        logger.setLevel(logging.DEBUG)
        logger.addFilter(hear)
        try:
            yield done
        finally:
            logger.removeFilter(hear)
            logger.setLevel(logging.NOTSET)

    return watching
