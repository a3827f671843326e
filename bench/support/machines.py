"""Throwaway machines on one bridge. Each runs systemd in namespaces of its own, and keeps what it writes in memory."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

ENVIRONMENT = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "LANG": "C.UTF-8"}


class Failure(Exception):
    pass


def until(condition: Callable[[], object], what: str, limit: float = 30) -> None:
    deadline = time.monotonic() + limit
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"waited {limit} s for {what}")
        time.sleep(0.2)


class Machine:
    def __init__(self, name: str, pid: int) -> None:
        self.name = name
        self.pid = pid

    def attempt(self, script: str, typed: str = "", user: str = "owner") -> subprocess.CompletedProcess[str]:
        """Runs a script in the user's home, up to its first failing command. The user "owner" may use sudo."""
        command = ["nsenter", "--target", str(self.pid), "--all", "--root", "--wd", "setsid", "runuser", "-u", user, "--",
                   "bash", "-eo", "pipefail", "-c", f"cd\n{script}"]
        try:
            return subprocess.run(command, input=typed, text=True, env=ENVIRONMENT, timeout=90,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        except subprocess.TimeoutExpired as late:
            raise Failure(f"{self.name}: no end after {late.timeout} s of\n{script}\n{(late.output or b'').decode()}") from None

    def run(self, script: str, typed: str = "", user: str = "owner", exits: int = 0) -> str:
        ran = self.attempt(script, typed, user)
        if ran.returncode != exits:
            raise Failure(f"{self.name}: exit code {ran.returncode}, not {exits}, from\n{script}\n{ran.stdout}")
        return ran.stdout

    def path(self, inside: str) -> Path:
        return Path(f"/proc/{self.pid}/root{inside}")


def own_cgroup() -> Path:
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    top = next(fields[1] for fields in mounts if fields[2] == "cgroup2")
    own = next(line[3:] for line in Path("/proc/self/cgroup").read_text().splitlines() if line.startswith("0::"))
    return Path(top + own)


def remove_cgroup(top: Path) -> None:
    until(lambda: "populated 0" in (top / "cgroup.events").read_text(), "a machine's processes to end")
    for folder, _, _ in os.walk(top, topdown=False):
        os.rmdir(folder)


def ip(commands: str, *prefix: str) -> None:
    subprocess.run([*prefix, "ip", "-batch", "-"], input=commands, text=True, check=True)


def boot(name: str, address: str, cleanup: ExitStack) -> Machine:
    folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="ttfleet-machine-"))
    cgroup = own_cgroup() / Path(folder).name
    cgroup.mkdir()
    cleanup.callback(remove_cgroup, cgroup)
    parent = subprocess.Popen(["unshare", "--mount", "--pid", "--net", "--uts", "--ipc", "--cgroup", "--kill-child",
                               Path(__file__).with_name("boot"), folder, name], stdin=subprocess.DEVNULL, env=ENVIRONMENT,
                              preexec_fn=lambda: (cgroup / "cgroup.procs").write_text("0"))
    cleanup.callback(parent.wait)
    cleanup.callback(parent.kill)

    def systemd() -> int:
        if parent.poll() is not None:
            raise Failure(f"{name} did not boot")
        scope = cgroup / "init.scope/cgroup.procs"
        pids = scope.read_text().split() if scope.exists() else []
        return next((int(it) for it in pids if Path(f"/proc/{it}/comm").read_text() == "systemd\n"), 0)

    until(systemd, f"systemd on {name}")
    machine = Machine(name, systemd())
    ip(f"link add {name} type veth peer name lan netns {machine.pid}\nlink set {name} master switch up")
    ip(f"link set lo up\naddress add {address}/24 dev lan\nlink set lan up", "nsenter", f"--net=/proc/{machine.pid}/ns/net")
    until(lambda: machine.attempt("systemctl is-active multi-user.target", user="root").returncode == 0, f"{name} to boot")
    return machine


def leave_the_network() -> None:
    """Starts this program again in a network namespace of its own, unless it is in one already."""
    here = os.readlink("/proc/self/ns/net")
    if os.environ.setdefault("MACHINES_OUTER_NET", here) == here:
        os.execvp("unshare", ["unshare", "--net", sys.executable, *sys.argv])


@contextmanager
def machines(*names: str) -> Iterator[list[Machine]]:
    """They know each other by name, and reach nothing else."""
    leave_the_network()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    addresses = {name: f"192.0.2.{number}" for number, name in enumerate(names, 1)}
    ip("link add switch type bridge\nlink set switch up")
    with ExitStack() as cleanup:
        booted = [boot(name, address, cleanup) for name, address in addresses.items()]
        for machine in booted:
            with open(machine.path("/etc/hosts"), "a") as hosts:
                hosts.writelines(f"{address} {name}\n" for name, address in addresses.items() if name != machine.name)
        yield booted
