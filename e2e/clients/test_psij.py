from pathlib import Path

import pytest
from conftest import Jobs
from psij import Job, JobExecutor, JobSpec, JobState
from psij.executors.batch.lsf import LsfExecutorConfig


@pytest.fixture
def executor(jobs: Jobs) -> JobExecutor:
    config = LsfExecutorConfig(work_directory=Path.cwd(), queue_polling_interval=1, initial_queue_polling_delay=1)
    return JobExecutor.get_instance("lsf", config=config)


def submit(executor: JobExecutor, script: str, **spec: object) -> Job:
    job = Job(JobSpec(executable="/bin/sh", arguments=["-c", script], directory=Path.cwd(), **spec))
    executor.submit(job)
    return job


def test_success(executor: JobExecutor, jobs: Jobs) -> None:
    output = Path("output").absolute()
    job = submit(executor, "printenv GREETING LSB_JOBID", environment={"GREETING": "hello"}, stdout_path=output)
    status = job.wait()
    assert (status.state, status.exit_code) == (JobState.COMPLETED, 0)
    assert output.read_text().split() == ["hello", job.native_id]
    assert jobs.become("DONE") == [job.native_id]


def test_failure(executor: JobExecutor, jobs: Jobs) -> None:
    status = submit(executor, "exit 3").wait()
    assert (status.state, status.exit_code) == (JobState.FAILED, 3)
    # PSI/J's script puts the exit code in a file, and itself succeeds.
    jobs.become("DONE")


def test_cancellation_spares_other_jobs(executor: JobExecutor, jobs: Jobs) -> None:
    job = submit(executor, "sleep 600")
    other = submit(executor, "until test -e finish; do sleep 1; done")
    assert job.wait(target_states=[JobState.ACTIVE]).state == JobState.ACTIVE
    job.cancel()
    status = job.wait()
    # PSI/J maps none of LSF's states to CANCELED. A message would be that of an error in its polling.
    assert (status.state, status.message) == (JobState.FAILED, None)

    Path("finish").touch()
    assert other.wait().state == JobState.COMPLETED
    jobs.become("EXIT 130 TERM_OWNER", "DONE")
