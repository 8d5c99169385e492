"""Just enough of a Kubernetes client."""

import http.client
import json
import re
import ssl
import threading
import time
from collections.abc import Callable, Container
from contextlib import suppress
from typing import Any

Object = dict[str, Any]

NODES = "/api/v1/nodes"
PODS = "/api/v1/namespaces/default/pods"
QUEUES = "/apis/sluice.dev/v1alpha1/queues"
BATCH_JOBS = "/apis/sluice.dev/v1alpha1/namespaces/default/batchjobs"

# The server hangs up on connections that stay idle for much longer.
IDLE_SECONDS = 30


class Api:
    def __init__(self, address: str, authority: str, token: str) -> None:
        self._address = address
        self._tls = ssl.create_default_context(cafile=authority)
        self._headers = {"Authorization": f"Bearer {token}"}
        self._thread = threading.local()

    def call(self, method: str, path: str, body: Object | None = None, tolerate: Container[int] = ()) -> bytes:
        if time.monotonic() > getattr(self._thread, "fresh_until", 0):
            self._thread.connection = self._connect()
        self._thread.fresh_until = time.monotonic() + IDLE_SECONDS
        connection: http.client.HTTPSConnection = self._thread.connection
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        connection.request(method, path, json.dumps(body) if body else None, {**self._headers, "Content-Type": kind})
        reply = connection.getresponse()
        data = reply.read()
        if reply.status >= 300 and reply.status not in tolerate:
            raise RuntimeError(f"{method} {path}: {reply.status} {data[:400]!r}")
        return data

    def get(self, path: str) -> Object:
        found: Object = json.loads(self.call("GET", path))
        return found

    def watch(self, path: str, handle: Callable[[Object], None]) -> None:
        """Hands over each object that is added or changed from now on, on a thread that ends with the server."""

        def follow(version: str) -> None:
            with suppress(OSError, http.client.HTTPException):
                while True:
                    connection = self._connect()
                    connection.request("GET", f"{path}?watch=1&resourceVersion={version}", headers=self._headers)
                    for line in connection.getresponse():
                        event = json.loads(line)
                        version = event["object"]["metadata"]["resourceVersion"]
                        if event["type"] != "DELETED":
                            handle(event["object"])

        now = self.get(f"{path}?limit=1")["metadata"]["resourceVersion"]
        threading.Thread(target=follow, args=(now,), daemon=True).start()

    def writes(self) -> int:
        """How many writes the server has been asked for, by anyone, other than of leases."""
        series = r'^apiserver_request_total\{(?!.*resource="leases").*verb="(?:POST|PUT|PATCH|APPLY|DELETE)".*\} (\S+)$'
        return round(sum(map(float, re.findall(series, self.call("GET", "/metrics").decode(), re.MULTILINE))))

    def _connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(self._address, context=self._tls)


def sluice_object(kind: str, name: str, spec: Object) -> Object:
    return {"apiVersion": "sluice.dev/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def pod_template(cpus: int, gibibytes: int, command: list[str]) -> Object:
    size = {"cpu": str(cpus), "memory": f"{gibibytes}Gi"}
    main = {"name": "main", "image": "busybox", "command": command, "resources": {"requests": size, "limits": size}}
    return {"spec": {"restartPolicy": "Never", "containers": [main]}}
