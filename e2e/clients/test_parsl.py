"""Parsl asks for its jobs' states once a minute, whatever the settings, so the tests also ask its provider."""

import os

import parsl
import pytest
from conftest import Jobs
from parsl.executors import HighThroughputExecutor
from parsl.executors.errors import BadStateException
from parsl.jobs.states import JobState
from parsl.providers import LSFProvider

# Workers cannot import this module, so the app is none of its functions.
getenv = parsl.python_app(os.getenv)


def pool(provider: LSFProvider, address: str) -> parsl.DataFlowKernel:
    executor = HighThroughputExecutor(label="lsf", provider=provider, address=address, max_workers_per_node=1)
    return parsl.load(parsl.Config(executors=[executor], strategy="none", strategy_period=1))


def state(provider: LSFProvider, id: str) -> JobState:
    return provider.status([id])[0].state


def test_success(jobs: Jobs, address: str) -> None:
    provider = LSFProvider()
    with pool(provider, address):
        id = getenv("LSB_JOBID").result()
        assert jobs.become("RUN") == [id]
        assert state(provider, id) == JobState.RUNNING

        # A pool's job never ends by itself.
        other = provider.submit("true", tasks_per_node=1)
        jobs.become("RUN", "DONE")
        assert state(provider, other) == JobState.COMPLETED


def test_failure(jobs: Jobs, address: str) -> None:
    provider = LSFProvider(worker_init="exit 3")
    with pool(provider, address):
        with pytest.raises(BadStateException):
            getenv("LSB_JOBID").result()
        [id] = jobs.become("EXIT 3 -")
        # Parsl's name for a job that ended before its workers connected.
        assert state(provider, id) == JobState.MISSING


def test_cancellation(jobs: Jobs, address: str) -> None:
    provider = LSFProvider()
    with pool(provider, address):
        id = getenv("LSB_JOBID").result()
        jobs.become("RUN")
    assert state(provider, id) == JobState.CANCELLED
    jobs.become("EXIT 130 TERM_OWNER")
