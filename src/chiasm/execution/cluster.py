"""Running jobs on the workers of a Dask scheduler, which share a folder with this process.

Large arrays never pass through the scheduler. They travel as the names of files, which workers map.
The scheduler runs a job again if its worker dies.
"""

import io
import logging
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.execution.threads import Result
from chiasm.extras import install_advice
from chiasm.storage.array_files import ArrayLocation, map_place, name_of, place_of, write_array
from chiasm.storage.fingerprint import package_fingerprint

_LARGE_BYTES = 1 << 16
_CONNECT_SECONDS = 10
#: So that a worker's thread has its next job while a result is on its way.
_JOBS_PER_THREAD = 2


def _shared_place(array: np.ndarray, folder: Path | None) -> ArrayLocation | None:
    place = place_of(array)
    if place is not None or folder is None:
        return place
    path = folder / name_of(array)
    if not path.exists():
        unfinished = folder / uuid4().hex
        write_array(unfinished, array, durably=False)
        unfinished.replace(path)
    return ArrayLocation(path, path.stat().st_size - array.nbytes, array.dtype, len(array))


def _packed(value: Any, folder: Path | None) -> bytes:
    from cloudpickle import Pickler

    class ByPlace(Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            is_flat = type(value) is np.ndarray and value.ndim == 1 and value.flags.c_contiguous
            if is_flat and value.nbytes >= _LARGE_BYTES and (place := _shared_place(value, folder)):
                return map_place, (place,)
            return super().reducer_override(value)

    out = io.BytesIO()
    ByPlace(out).dump(value)
    return out.getvalue()


@lru_cache(maxsize=2)
def _unpacked(work: bytes) -> Callable[..., Any]:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)  # a sum that BLAS splits over threads has other last bits
    return pickle.loads(work)


def _run(work: bytes, arguments: bytes) -> bytes:
    """Run one pickled job. This is what a worker calls."""
    try:
        function = _unpacked(work)
    except FileNotFoundError as error:
        raise ChiasmError(
            f"A worker cannot see {error.filename}. The model's folder and the one that holds it "
            "must have the same path on every machine."
        ) from None
    return pickle.dumps(function(*pickle.loads(arguments)), pickle.HIGHEST_PROTOCOL)


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def slots(self) -> int:
        """Return how many jobs to keep under way."""
        with self._failures_explained():
            return _JOBS_PER_THREAD * max(1, sum(self._client.nthreads().values()))

    def remote(self, work: Callable[..., Result], folder: Path | None) -> Callable[..., Result]:
        """Return a function that runs `work` on the cluster.

        Large arrays that `work` refers to are put in `folder`, unless they are mapped files.
        """
        packed = _packed(work, folder)
        with self._failures_explained():
            # As a job's result and not as scattered data, it outlives any worker.
            shared = self._client.submit(bytes, packed, pure=False)

        def call(*arguments: Any) -> Result:
            with self._failures_explained():
                job = self._client.submit(_run, shared, _packed(arguments, None), pure=False)
                return pickle.loads(job.result())

        return call

    def check_workers(self) -> None:
        if not self._client.nthreads():
            logging.getLogger("chiasm").info(f"Waiting for a worker to join {self._address}.")
            self._client.wait_for_workers(1)
        found = self._client.run(package_fingerprint, on_error="return")
        for worker, fingerprint in found.items():
            if fingerprint != package_fingerprint():
                raise ChiasmError(
                    f"The worker at {worker} has another release of chiasm, or none. "
                    "Install the same one on every machine, and start the workers again."
                )

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError

        try:
            yield
        except KilledWorker:
            raise ChiasmError(
                f"Several workers of {self._address} died during the same job, most likely for "
                "lack of memory. Give them more, or fewer threads, and run the command again."
            ) from None
        except (CancelledError, ClosedClientError, CommClosedError):
            raise ChiasmError(
                f"The scheduler at {self._address} is gone. Start it, and run the command again."
            ) from None


@contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    """Connect to the scheduler at this address and yield its cluster, or yield `None` if there is
    no address.
    """
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ChiasmError(f"--scheduler needs Dask. {install_advice('cluster')}") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ChiasmError(
            f"--scheduler {address}: no scheduler answers there ({error}). "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from None
    with client:
        cluster = Cluster(client, address)
        cluster.check_workers()
        yield cluster
