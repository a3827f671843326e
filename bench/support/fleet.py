"""A real coordinator and real agents on loopback, with simulated boards, for benchmarks to drive."""

from __future__ import annotations

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TTFLEET = str(ROOT / "ttfleet")
POSITIONS = 10


class Failure(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def until(condition: Callable[[], object], what: str, limit: float = 45, pause: float = 0.1) -> None:
    deadline = time.monotonic() + limit
    while True:
        try:
            if condition():
                return
        except OSError:
            pass  # The coordinator is not up yet.
        require(time.monotonic() < deadline, f"waited {limit} s for {what}")
        time.sleep(pause)


def row(measure: str, measured: str, reach: str = "", holds: bool | None = None) -> None:
    print(f"| {measure} | {measured} | {reach} | {'' if holds is None else 'holds' if holds else 'FALLS SHORT'} |", flush=True)


def git(folder: Path, *words: object) -> None:
    identity = ["-c", "user.name=ttfleet", "-c", "user.email=ttfleet@localhost", "-c", "gc.auto=0"]
    subprocess.run(["git", *identity, *map(str, words)], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def repository(folder: Path) -> Path:
    """Commits what is in the folder, with a kernel that a sweep can edit."""
    folder.mkdir(exist_ok=True)
    (folder / "reader.cpp").write_text("#define R_NOP_COUNT 0\n#define R_NOP_POS 0\nvoid kernel_main() {}\n")
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Add the kernel")
    return folder


def sweep(repo: Path, command: str, points: int) -> dict[str, Any]:
    """A sweep that runs the command once for each point, and once more on each board as its baseline."""
    reader = {"file": "reader.cpp", "positions": [f"p{number}" for number in range(POSITIONS)]}
    return {
        "kind": "sweep",
        "source": {"repo": str(repo), "ref": "main"},
        "test": {"command": command, "runs": 1},
        "sweep": {"counts": f"0-{points // POSITIONS}", "hooks": "manual", "actors": {"reader": reader}},
    }


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Fleet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.port, self.cluster_port = free_ports(2)
        self.url = f"http://127.0.0.1:{self.port}"
        self.listening: list[str] = []

    def spawn(self, name: str, *command: object) -> subprocess.Popen[bytes]:
        with open(self.folder / f"{name}.log", "ab") as log:
            self.processes[name] = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        return self.processes[name]

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text()

    def start(self, hosts: Sequence[str], boards: int) -> None:
        self.start_lab(hosts, boards)
        self.start_coordinator()
        for host in hosts:
            self.start_agent(host)
        self.await_idle(boards * len(hosts))

    def start_lab(self, hosts: Sequence[str], boards: int) -> None:
        self.spawn("lab", TTFLEET, "lab", self.folder / "lab", *hosts, "--boards", boards)
        until(lambda: "is ready" in self.log("lab"), "the simulated lab")

    def start_coordinator(self) -> None:
        self.spawn("coordinator", TTFLEET, "coordinator", "--data", self.folder / "coordinator", "--port", self.port,
                   "--cluster-port", self.cluster_port, *self.listening)
        until(lambda: self.call("jobs") is not None, "the coordinator", 120)

    def start_agent(self, host: str, token: str = "coordinator/agent.token", under: Sequence[str] = ()) -> subprocess.Popen[bytes]:
        return self.spawn(host, *under, TTFLEET, "agent", "--server", self.url, "--name", host,
                          "--token-file", self.folder / token, "--data", self.folder / host,
                          "--config", self.folder / "lab" / host / "agent.yaml")

    def await_idle(self, boards: int, limit: float = 30) -> None:
        until(lambda: [board["state"] for board in self.call("boards")] == ["idle"] * boards, f"{boards} idle boards", limit)

    def kill(self, name: str) -> None:
        """An agent's tests die with it."""
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def token(self) -> str:
        return (self.folder / "coordinator/admin.token").read_text().strip()

    def opener(self) -> urllib.request.OpenerDirector:
        return urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, path: str, body: object = None, method: str | None = None) -> Any:
        for name, process in self.processes.items():
            require(process.poll() is None, f"{name} exited with {process.returncode}")
        request = urllib.request.Request(f"{self.url}/api/v1/{path}", json.dumps(body).encode() if body else None,
                                         {"Authorization": "Bearer " + self.token()}, method=method)
        with self.opener().open(request, timeout=30) as reply:
            return json.loads(reply.read() or "{}")

    def run(self, job: dict[str, Any], limit: float = 120) -> float:
        """The seconds from submitting a job to seeing that it has finished, with every point done."""
        began = time.monotonic()
        path = "jobs/" + self.call("jobs", job)["id"]
        while not (status := self.call(path))["ended"]:
            require(time.monotonic() - began < limit, f"the job did not end within {limit} s")
            # Asking takes processor time from the work, so it is done often only near the end.
            time.sleep(0.02 if status["progress"]["done"] >= 0.9 * status["progress"]["total"] else 0.25)
        seconds = time.monotonic() - began
        require(status["exit_code"] == 0 and status["progress"]["done"] == status["progress"]["total"], status["message"])
        return seconds

    def cpu_seconds(self, name: str) -> float:
        """Without its children's."""
        fields = Path(f"/proc/{self.processes[name].pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def status(self, name: str, field: str) -> int:
        """A number from the kernel's status file, such as Threads or VmRSS (in KiB)."""
        lines = Path(f"/proc/{self.processes[name].pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))


@contextmanager
def scratch_fleet(kind: type[Fleet] = Fleet) -> Iterator[Any]:
    """A fleet with nothing started yet. Its folder goes at the end, unless a check failed."""
    subprocess.run([TTFLEET, "--version"], stdout=subprocess.DEVNULL, check=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    fleet = kind(Path(tempfile.mkdtemp(prefix="ttfleet-bench-")))
    keep = False
    try:
        yield fleet
    except Failure as failure:
        keep = True
        sys.exit(f"{Path(sys.argv[0]).name}: {failure}\nThe logs are in {fleet.folder}")
    finally:
        for name in list(fleet.processes):
            fleet.kill(name)
        if not keep:
            shutil.rmtree(fleet.folder, ignore_errors=True)
