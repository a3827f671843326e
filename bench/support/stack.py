"""A built tt-metal checkout with nine ttnn tests, and ttsim to run them on."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

from support.fleet import ROOT, TTFLEET, require


class Stack:
    def __init__(self, folder: Path) -> None:
        metal, library = os.environ.get("TTFLEET_TEST_METAL"), os.environ.get("TTFLEET_TEST_TTSIM")
        require(metal and library, "set TTFLEET_TEST_METAL and TTFLEET_TEST_TTSIM, as docs/simulator.md says")
        subprocess.run([f"{metal}/bin/python", ROOT / "cli/src/test/real/prepare.py", str(metal), folder, str(library)], check=True)
        self.folder, self.tree, self.pytest = folder, folder / "tt-metal", str(folder / "python/bin/pytest")

    def sweep(self, name: str, tests: str, project: object, *flags: object) -> subprocess.Popen[str]:
        (self.folder / f"{name}.yaml").write_text(json.dumps(project))
        command = [TTFLEET, "sweep", "--simulator", self.folder / "wormhole", "--data", self.folder / name, "--out", self.folder / f"{name}-out",
                   "--project", self.folder / f"{name}.yaml", *flags, "--", self.pytest, tests]
        return subprocess.Popen(list(map(str, command)), cwd=self.tree, env={**os.environ, "STAMPS": str(self.folder / f"{name}.stamps")},
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
