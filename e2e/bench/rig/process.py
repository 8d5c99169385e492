"""What a process uses, and `sluice` processes that run beside a benchmark."""

import json
import re
import time
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from subprocess import Popen

from .api import Object
from .waiting import until


@dataclass
class Process:
    pid: int

    def cpu_seconds(self) -> float:
        # This is clock_getcpuclockid, which Python lacks. /proc has only hundredths of a second.
        return time.clock_gettime(~self.pid << 3 | 2)

    def percent_of_a_core(self, seconds: float) -> float:
        before = self.cpu_seconds()
        time.sleep(seconds)
        return 100 * (self.cpu_seconds() - before) / seconds

    def peak_megabytes(self) -> float:
        """The most that it has had resident, with the pages of its own binary."""
        return self._megabytes("VmHWM")

    def own_megabytes(self) -> float:
        """What it has resident now, without the pages of files, which the kernel can share and take back."""
        return self._megabytes("RssAnon")

    def _megabytes(self, field: str) -> float:
        (kibibytes,) = re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        return int(kibibytes) * 1024 / 1e6


class Daemon(Process):
    def __init__(self, command: list[str], environment: dict[str, str], log: Path) -> None:
        with log.open("w") as output:
            self._child = Popen(command, env=environment, stderr=output)
        self._log = log
        super().__init__(self._child.pid)

    def await_logged(self, message: str) -> Object:
        def entries() -> list[str]:
            log = self._log.read_text()
            if self._child.poll() is not None:
                raise RuntimeError(f"{self._child.args!r} ended:\n{log[-2000:]}")
            return re.findall(f'^.*"message":"{message}".*\n', log, re.MULTILINE)

        until(f"{message} is logged", entries)
        entry: Object = json.loads(entries()[0])
        return entry

    def get(self, path: str) -> str:
        with closing(HTTPConnection(self.await_logged("listening")["address"])) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def stop(self) -> None:
        self._child.terminate()
        self._child.wait()
