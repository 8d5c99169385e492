"""A throwaway control plane, and what runs against it."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .api import NODES, Api
from .process import Daemon, Process
from .waiting import in_parallel, until

REPOSITORY = Path(__file__).resolve().parents[3]
SCRIPT = REPOSITORY / "e2e/cluster"


class Cluster:
    def __init__(self, directory: Path, binary: Path, cleanup: ExitStack) -> None:
        self.directory, self._binary, self._cleanup = directory, str(binary.resolve()), cleanup
        kubeconfig = directory / "kubeconfig"
        ((address, token),) = re.findall(r'https://([^"]+)".*token: "(\w+)"', kubeconfig.read_text(), re.DOTALL)
        self.api = Api(address, str(directory / "ca.crt"), token)
        self._environment = {**os.environ, "KUBECONFIG": str(kubeconfig), "KUBECACHEDIR": str(directory / "cache")}

    def process(self, label: str) -> Process:
        return Process(int((self.directory / f"{label}.pid").read_text()))

    def add_nodes(self, count: int, cpus: int) -> None:
        size = {"cpu": str(cpus), "memory": "256Gi", "pods": "110"}
        status = {"capacity": size, "allocatable": size, "conditions": [{"type": "Ready", "status": "True"}]}

        def add(number: int) -> None:
            metadata = {"name": f"sim-{number}", "labels": {"kubernetes.io/hostname": f"sim-{number}"}}
            self.api.call("POST", NODES, {"metadata": metadata, "status": status})

        in_parallel(add, count)

    def apply_crds(self) -> None:
        kubectl = subprocess.check_output([SCRIPT, "tools"], text=True).strip() + "/kubectl"
        self._run([kubectl, "apply", "--server-side", "-f", str(REPOSITORY / "crds")]).check_returncode()
        # kubectl fails at once on a CRD that has no conditions yet.
        wait = [kubectl, "wait", "--for=condition=Established", "crd", "--all"]
        until("the CRDs are established", lambda: self._run(wait).returncode == 0)

    def sluice(self, *arguments: str) -> str:
        outcome = self._run([self._binary, *arguments])
        if outcome.returncode != 0:
            raise RuntimeError(f"sluice {' '.join(arguments)}: {outcome.stderr}")
        return outcome.stdout

    def start(self, service: str, *flags: str) -> Daemon:
        command = [self._binary, service, "--listen=127.0.0.1:0", *flags]
        daemon = Daemon(command, self._environment, self.directory / f"{service}.log")
        self._cleanup.callback(daemon.stop)
        return daemon

    def start_operator(self) -> Daemon:
        operator = self.start("operator")
        operator.await_logged("scheduling")
        return operator

    def _run(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, env=self._environment, capture_output=True, text=True)


@contextmanager
def fresh_cluster(binary: Path) -> Iterator[Cluster]:
    with ExitStack() as cleanup:
        directory = cleanup.enter_context(TemporaryDirectory(prefix="sluice-bench-"))
        # The control plane runs for as long as its standard input stays open.
        plane = subprocess.Popen([SCRIPT, "bench-plane", directory], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        cleanup.enter_context(plane)
        if plane.stdout is None or plane.stdout.readline() != b"ready\n":
            raise SystemExit("the control plane did not start")
        yield Cluster(Path(directory), binary, cleanup)
