"""A stand-in for every node's kubelet."""

import queue
import threading
import time

from .api import PODS, Api, Object
from .waiting import until

WORKERS = 8
PAUSE_BETWEEN_SUBMISSIONS = 0.1


class Kubelet:
    """Starts every bound pod and, with `finish`, ends it at once."""

    def __init__(self, api: Api, finish: bool) -> None:
        self._api, self._finish = api, finish
        self._unstarted: queue.SimpleQueue[Object] = queue.SimpleQueue()
        self.bound: dict[str, float] = {}
        """When each pod, by uid, was first seen with a node."""
        self.reports: list[str] = []
        """The phase in each of its writes."""
        api.watch(PODS, self._observe)
        for _ in range(WORKERS):
            threading.Thread(target=self._serve, daemon=True).start()

    def milliseconds_to_bind(self, path: str, job: Object) -> float:
        """Submits a job of one pod to a cluster in which nothing else starts."""
        before, submitted = len(self.bound), time.monotonic()
        self._api.call("POST", path, job)
        until("the pod is bound", lambda: len(self.bound) > before)
        time.sleep(PAUSE_BETWEEN_SUBMISSIONS)
        return 1000 * (max(self.bound.values()) - submitted)

    def _observe(self, pod: Object) -> None:
        if pod["spec"].get("nodeName") and pod["metadata"]["uid"] not in self.bound:
            self.bound[pod["metadata"]["uid"]] = time.monotonic()
            self._unstarted.put(pod)

    def _serve(self) -> None:
        while True:
            pod = self._unstarted.get()
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            self._report(pod, "Running", {"running": {"startedAt": now}})
            if self._finish:
                end = {"exitCode": 0, "reason": "Completed", "startedAt": now, "finishedAt": now}
                self._report(pod, "Succeeded", {"terminated": end})

    def _report(self, pod: Object, phase: str, state: Object) -> None:
        common = {"imageID": "", "restartCount": 0, "ready": phase == "Running", "state": state}
        containers = [{"name": each["name"], "image": each["image"], **common} for each in pod["spec"]["containers"]]
        status = {"phase": phase, "containerStatuses": containers}
        patch = {"metadata": {"uid": pod["metadata"]["uid"]}, "status": status}
        self._api.call("PATCH", f"{PODS}/{pod['metadata']['name']}/status", patch)
        self.reports.append(phase)
