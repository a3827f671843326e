"""A network of a benchmark's own, in which a coordinator speaks HTTPS. The machine's network is not touched."""

from __future__ import annotations

import os
import shutil
import ssl
import subprocess
import sys
import urllib.request
from pathlib import Path

from .fleet import TTFLEET, Fleet

COORDINATOR = "192.0.2.1"
OUTER = "TTFLEET_BENCH_OUTER_NET"


def ip(commands: str, *prefix: str) -> None:
    subprocess.run([*prefix, "ip", "-batch", "-"], input=commands, text=True, check=True)


def enter_own_network() -> None:
    """Starts this script anew in a network namespace, and gives that a bridge named "switch"."""
    if OUTER not in os.environ:
        for tool in ("ip", "unshare", "nsenter"):
            if not shutil.which(tool):
                sys.exit(f"{tool} is not on PATH; install iproute2 and util-linux")
        # Any build happens now, while there is still a network.
        subprocess.run([TTFLEET, "--version"], stdout=subprocess.DEVNULL, check=True)
        os.environ[OUTER] = os.readlink("/proc/self/ns/net")
        as_root = ["--map-root-user"] if os.geteuid() else []
        os.execvp("unshare", ["unshare", "--net", *as_root, sys.executable, *sys.argv])
    if os.readlink("/proc/self/ns/net") == os.environ[OUTER]:
        sys.exit("not in a network namespace of its own")
    ip(f"link set lo up\nlink add switch type bridge\naddress add {COORDINATOR}/24 dev switch\nlink set switch up")


class SecureFleet(Fleet):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.url = f"https://{COORDINATOR}:{self.port}"
        self.listening = ["--host", COORDINATOR]

    def opener(self) -> urllib.request.OpenerDirector:
        trust = ssl.create_default_context(cafile=self.folder / "coordinator/ca.pem")
        return urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust))
