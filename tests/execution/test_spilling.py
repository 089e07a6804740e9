"""Scratch space, shuffles and the memory budget."""

import shutil

import numpy as np
import pytest

from chiasm.errors import ChiasmError
from chiasm.execution.memory_budget import container_limits, format_size, parse_size
from chiasm.execution.resources import Needs, Resources
from chiasm.execution.scratch import Scratch
from chiasm.execution.shuffle import Shuffle, deal, partition

GIGABYTE = 1 << 30


def test_pieces_go_to_disk_once_the_room_is_used_up(tmp_path):
    scratch, rows = Scratch(tmp_path, room=1000), np.arange(100)
    first, second = scratch.put(rows), scratch.put(rows[:40], rows[40:])
    assert len(list(tmp_path.iterdir())) == 1
    assert first.read(5, 8).tolist() == second.read(5, 8).tolist() == [5, 6, 7]
    first.discard()
    second.discard()
    assert scratch.put(rows).read().tolist() == rows.tolist()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("shard_count", [1, 7, 8, 21, 300])
@pytest.mark.parametrize("room", [0, 4000, GIGABYTE])
def test_a_shuffle_gives_each_shard_its_rows_in_order(tmp_path, shard_count, room):
    random, scratch = np.random.default_rng(shard_count), Scratch(tmp_path, room)
    jobs = [[random.integers(0, 10**6, random.integers(200)) for _ in range(2)] for _ in range(5)]
    shuffle = Shuffle.of(
        deal([partition(rows, rows % shard_count, shard_count) for rows in job], scratch)
        for job in jobs
    )
    every_row = [row for job in jobs for rows in job for row in rows.tolist()]
    for shard in range(shard_count):
        expected = [row for row in every_row if row % shard_count == shard]
        assert shuffle.read(shard).tolist() == expected
        assert shuffle.sizes()[shard] == len(expected)
        shuffle.discard_before(shard + 1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "size"),
    [("6G", 6 * GIGABYTE), ("1.5 GiB", 3 << 29), ("800mb", 800 << 20), (" 2T", 1 << 41)],
)
def test_sizes_as_people_write_them(text, size):
    assert parse_size(text) == size == parse_size(format_size(size))


@pytest.mark.parametrize("text", ["", "6", "lots", "-1G", "1,5G", "1e400G"])
def test_what_is_no_size_is_refused(text):
    with pytest.raises(ChiasmError, match="such as 800M or 6G"):
        parse_size(text)


def test_limits_of_a_container_and_of_the_groups_above_it(write, tmp_path):
    assert container_limits(tmp_path) == []
    write("proc/self/cgroup", "4:cpu,memory:/old\n0::/pod/box\n")
    write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "3000\n")
    write("sys/fs/cgroup/pod/box/memory.max", "max\n")
    write("sys/fs/cgroup/pod/memory.max", "2000\n")
    assert sorted(container_limits(tmp_path)) == [2000, 3000]


def test_less_memory_runs_fewer_jobs_at_once(tmp_path):
    def threads(memory):
        with Resources(8, memory, True, None).workers(Needs(GIGABYTE), tmp_path) as workers:
            return workers.threads

    assert threads(GIGABYTE) == 1 < threads(2 * GIGABYTE) < threads(16 * GIGABYTE) == 8
    with pytest.raises(ChiasmError, match="needs about 1G of memory, and --memory is 512M"):
        threads(GIGABYTE // 2)
    assert not list(tmp_path.iterdir())


def test_a_small_machine_is_warned_and_not_refused(tmp_path, caplog):
    with Resources(2, GIGABYTE // 2, False, None).workers(Needs(GIGABYTE), tmp_path):
        assert "this machine may not have" in caplog.text


def test_lack_of_disk_is_found_before_the_work(tmp_path):
    needs = Needs(disk=shutil.disk_usage(tmp_path).free + 100 * GIGABYTE)
    with pytest.raises(ChiasmError, match="of disk in"):
        Resources(1, GIGABYTE, True, None).workers(needs, tmp_path).__enter__()
