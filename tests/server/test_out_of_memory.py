import asyncio

import pytest

from chiasm.server.refusal import Refusal
from chiasm.server.request_queue import RequestLimits, RequestQueue


def test_a_request_that_runs_out_of_memory_is_refused_and_the_next_is_served():
    queue = RequestQueue(1, RequestLimits())
    with pytest.raises(Refusal, match="not enough memory") as caught:
        asyncio.run(queue.run(["text"], lambda: bytearray(1 << 60)))
    assert caught.value.status == 503
    assert asyncio.run(queue.run(["text"], lambda: "done")) == "done"
