"""A real scheduler and two worker processes, on loopback."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import mapmaker
from mapmaker import progress, workers
from mapmaker.errors import NetworkError, SourceError
from mapmaker.sources.sample import draw
from mapmaker.vision import features
from support.browser import free_port
from support.planted import crowd

distributed = pytest.importorskip("distributed", reason="the `dask` extra is not installed")


class Cluster:
    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), []
        self.address = f"tcp://127.0.0.1:{self.port}"
        self.start("scheduler", "--port", self.port, "--dashboard-address", "127.0.0.1:0")
        self.workers = [self.add_worker(), self.add_worker()]

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        self.processes.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self):
        return self.start("worker", self.address, "--nthreads", 1, "--no-nanny", "--dashboard-address", "127.0.0.1:0")

    def wait(self):
        with distributed.Client(self.address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("dask"))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(running, tmp_path, monkeypatch):
    running.wait()
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    return running


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    refs = [ref for ref in mapmaker.sample(1000).photos.texts("image") if ref][:60]
    for number, ref in enumerate(refs):
        draw(ref).save(folder / f"{number:02}.jpg")
    return sorted(map(str, folder.iterdir()))


class AtStep(progress.Listener):
    def __init__(self, step, act):
        self.step, self.act, self.totals = step, act, []

    def advance(self, task, done, total):
        self.totals.append(total)
        if done == self.step and self.act:
            act, self.act = self.act, None
            act()


def test_tasks_run_on_both_workers_and_come_back_in_order(cluster):
    def who(number):
        time.sleep(0.02)
        return number, os.getpid()

    with mapmaker.connect(cluster.address):
        numbers, pids = zip(*workers.run_tasks(who, range(30), "Counting"), strict=True)
    assert numbers == tuple(range(30))
    assert set(pids) == {worker.pid for worker in cluster.workers}


def test_shards_folders_and_rankings_equal_those_of_one_machine(cluster, pictures, tmp_path, monkeypatch):
    (tmp_path / "shards").mkdir()
    for shard in range(4):
        crowd(10.123 + shard, 20.123, 30, tag="a;b").to_csv(tmp_path / "shards" / f"{shard}.csv.gz", index=False)

    def results():
        sample, folder = mapmaker.Atlas(mapmaker.sample(600).photos), mapmaker.load(Path(pictures[0]).parent)
        places = [sample.place(each) for each in sample.places(top=3).id]
        picks = {place: [pick.id for pick in chosen] for place, chosen in sample.thumbnails(places).items()}
        return mapmaker.load(tmp_path / "shards").photo_table(), folder.photo_table(), folder.rank(top=3), picks

    with mapmaker.connect(cluster.address):
        *tables, picks = results()
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "another"))
    *local_tables, local_picks = results()
    for table, local in zip(tables, local_tables, strict=True):
        pd.testing.assert_frame_equal(table, local)
    assert picks == local_picks != {}


def test_a_stopped_run_resumes_with_what_is_left(cluster, pictures):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), mapmaker.connect(cluster.address), progress.listening(AtStep(20, stop)):
        features.extract_one(features.THUMBNAIL, pictures)
    cache = Path(os.environ["MAPMAKER_HOME"])
    time.sleep(1)  # tasks that had already started finish
    done = {path: path.stat().st_ino for path in cache.rglob("*") if path.is_file()}
    with mapmaker.connect(cluster.address):
        assert all(features.extract_one(features.THUMBNAIL, pictures))
    assert 20 <= len(done) < sum(path.is_file() for path in cache.rglob("*"))
    assert {path: path.stat().st_ino for path in done} == done


def test_a_workers_error_arrives_as_the_same_sentence(cluster, tmp_path):
    (tmp_path / "shards").mkdir()
    for shard in range(2):
        (tmp_path / "shards" / f"{shard}.parquet").write_bytes(b"PAR1 and nothing more")
    with pytest.raises(SourceError, match=r"0\.parquet"), mapmaker.connect(cluster.address):
        mapmaker.load(tmp_path / "shards")


def test_a_worker_killed_part_way_loses_nothing(cluster, pictures):
    with mapmaker.connect(cluster.address), progress.listening(AtStep(10, cluster.workers[0].kill)):
        found = features.extract_one(features.SIFT, pictures)
    assert cluster.workers[0].wait(5) < 0
    cluster.workers[0] = cluster.add_worker()
    assert all(found)
    assert found == features.extract_one(features.SIFT, pictures, cache=False)


def test_no_scheduler_is_one_sentence(monkeypatch):
    monkeypatch.setattr("mapmaker.cluster.CONNECT_SECONDS", 0.3)
    with pytest.raises(NetworkError, match="No Dask scheduler"), mapmaker.connect(f"tcp://127.0.0.1:{free_port()}"):
        pass
