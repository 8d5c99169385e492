"""The plugin waits 20 s before it first asks for a state, whatever the settings."""

import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from conftest import Jobs

Starter = Callable[[str], subprocess.Popen[str]]


@pytest.fixture
def snakemake(jobs: Jobs) -> Iterator[Starter]:
    started = []

    def start(rules: str) -> subprocess.Popen[str]:
        Path("Snakefile").write_text(rules)
        command = "snakemake --executor lsf --jobs 2 --seconds-between-status-checks 1 --default-resources runtime=5"
        started.append(subprocess.Popen(command.split(), stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()


def test_success(snakemake: Starter, jobs: Jobs) -> None:
    process = snakemake("""
rule gather:
    input: expand("{sample}.id", sample=["a", "b"])
    output: "ids"
    shell: "sort -n {input} > {output}"
rule identify:
    output: "{sample}.id"
    shell: "echo $LSB_JOBID > {output}"
""")
    log = process.communicate()[1]
    assert process.returncode == 0, log
    assert Path("ids").read_text().split() == jobs.become("DONE", "DONE", "DONE")[:2]


def test_failure(snakemake: Starter, jobs: Jobs) -> None:
    process = snakemake("""
rule fail:
    shell: "expr 6 '*' 7000; exit 3"
""")
    log = process.communicate()[1]
    assert process.returncode == 1, log
    [id] = jobs.become("EXIT 1 -")
    assert f"LSF-job '{id}' failed, LSF status is: 'EXIT'" in log
    [output] = Path(".snakemake/lsf_logs").rglob("*.log")
    assert "42000" in output.read_text().splitlines()


def test_cancellation(snakemake: Starter, jobs: Jobs) -> None:
    process = snakemake("""
rule wait:
    shell: "sleep 600"
""")
    jobs.become("RUN")
    process.send_signal(signal.SIGINT)
    log = process.communicate()[1]
    assert process.returncode == 1, log
    assert "Terminating processes on user request" in log
    jobs.become("EXIT 130 TERM_OWNER")
