"""dask-jobqueue never asks for a job's state. It knows only whether a worker has connected."""

import os
from collections.abc import Iterator

import pytest
from conftest import Jobs
from dask_jobqueue import LSFCluster
from distributed import Client, KilledWorker


@pytest.fixture
def client(jobs: Jobs, address: str) -> Iterator[Client]:
    scheduler = {"host": address, "dashboard": False, "dashboard_address": f"{address}:0", "allowed_failures": 0}
    with LSFCluster(cores=1, memory="1GB", nanny=False, scheduler_options=scheduler) as cluster:
        with Client(cluster) as client:
            cluster.scale(jobs=1)
            client.wait_for_workers(1, timeout=90)
            yield client


def test_success(client: Client, jobs: Jobs) -> None:
    squares = client.map(pow, range(10), [2] * 10)
    assert client.submit(sum, squares).result() == 285
    assert jobs.become("RUN") == [client.submit(os.getenv, "LSB_JOBID").result()]
    assert client.submit(os.getuid).result() == os.getuid()

    [worker] = client.nthreads()
    client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.close_worker(worker))
    jobs.become("DONE")


def test_failure(client: Client, jobs: Jobs) -> None:
    with pytest.raises(KilledWorker):
        client.submit(os._exit, 3).result()
    jobs.become("EXIT 3 -")


def test_cancellation(client: Client, jobs: Jobs) -> None:
    jobs.become("RUN")
    client.cluster.scale(jobs=0)
    # The worker catches the signal and chooses its own exit code.
    jobs.become("EXIT [0-9]* TERM_OWNER")
    assert client.nthreads() == {}
