"""Stands in for the calls of ttnn that a sweep uses. Its one op has a race in the kernel of that name."""

import os
import re
from pathlib import Path


class Tensor(bytes):
    def to_numpy(self):
        return memoryview(self)


def op(name):
    """Leaves the Inspector's list, and returns a wrong value if enough NOPs follow the racy kernel's credit."""
    source = f"kernels/reader_{name}.cpp"
    listing = Path(os.environ.get("TT_METAL_LOGS_PATH", "."), "generated/inspector/kernels.yaml")
    listing.parent.mkdir(parents=True, exist_ok=True)
    listing.write_text(f"- kernel:\n    name: reader_{name}\n    path: none\n    source: {source}\n")
    text = Path(source).read_text()
    late = re.search(r"cb_push_back.*TTFLEET_DELAY", text) and any(int(count) > 50 for count in re.findall(r"\.rept (\d+)", text))
    return Tensor(b"wrong" if late and name == "racy" else b"right")
