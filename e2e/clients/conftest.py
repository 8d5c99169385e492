import os
import subprocess
import time
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import pytest


class Jobs:
    """What bjobs shows of the jobs that one test has submitted."""

    def __init__(self) -> None:
        self.earlier: set[str] = set()
        self.earlier = set(self.rows())

    def rows(self) -> dict[str, str]:
        command = ["bjobs", "-a", "-noheader", "-o", "jobid stat exit_code exit_reason"]
        lines = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        # A reason is a code, a colon and a sentence.
        rows = dict(line.partition(":")[0].split(" ", 1) for line in lines)
        return {id: row for id, row in rows.items() if id not in self.earlier}

    def become(self, *expected: str) -> list[str]:
        """Waits until the rows, in order of submission, start with these patterns. Returns their ids."""
        deadline = time.monotonic() + 90
        while True:
            rows = self.rows()
            ids = sorted(rows, key=int)
            if len(ids) == len(expected) and all(fnmatch(rows[id], row + "*") for id, row in zip(ids, expected)):
                return ids
            assert time.monotonic() < deadline, f"bjobs shows {rows}"
            time.sleep(0.5)


@pytest.fixture
def jobs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Jobs]:
    monkeypatch.chdir(tmp_path)
    jobs = Jobs()
    yield jobs
    # pytest shows this output if the test has failed.
    for id, row in jobs.rows().items():
        subprocess.run(["bjobs", "-l", id])
        subprocess.run(["bpeek", id])
        if not row.startswith(("DONE", "EXIT")):
            subprocess.run(["bkill", id])


@pytest.fixture
def address() -> str:
    """Where workers reach the process that submitted them."""
    return os.environ["SUBMIT_ADDRESS"]
