"""Workers that copy all that a cluster would copy, but stay in this process."""

import pickle

from chiasm.execution.cluster import _packed
from chiasm.execution.scratch import Scratch
from chiasm.execution.workers import Workers


class _Copying:
    def slots(self):
        return 1

    def remote(self, work, folder):
        copied = pickle.loads(_packed(work, folder))

        def call(*arguments):
            packed = _packed(arguments, None)
            copied(*pickle.loads(packed))  # as if its worker had died just before the end
            return pickle.loads(pickle.dumps(copied(*pickle.loads(packed))))

        return call


def elsewhere(folder):
    return Workers(1, Scratch(folder), _Copying())
