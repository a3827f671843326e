"""Hashes the tensors that a test reads from ttnn, so that two runs can be compared bit for bit."""

from __future__ import annotations

import hashlib
import sys
from typing import Any

# ttnn.to_torch ends in the first of these, however a test has imported it.
READERS = ("to_torch", "to_numpy")


class Outputs:
    def __init__(self) -> None:
        self.hashes: list[bytes] = []
        self.watches = False

    def watch(self) -> None:
        tensor = getattr(sys.modules.get("ttnn"), "Tensor", None)
        if tensor is not None and not self.watches:
            self.watches = True
            for name in READERS:
                if hasattr(tensor, name):
                    setattr(tensor, name, self.hashing(getattr(tensor, name)))

    def hashing(self, reader: Any) -> Any:
        def read(*arguments: Any, **named: Any) -> Any:
            values = reader(*arguments, **named)
            self.add(values)
            return values

        return read

    def add(self, values: Any) -> None:
        torch = sys.modules.get("torch")
        if torch is not None and isinstance(values, torch.Tensor):
            values = values.detach().flatten().clone(memory_format=torch.contiguous_format).view(torch.uint8).numpy()
        if hasattr(values, "tobytes"):
            self.hashes.append(hashlib.sha256(values.tobytes()).digest())

    def take(self) -> str | None:
        """One hash of all that was read since the last call, if anything was."""
        hashes, self.hashes = self.hashes, []
        return hashlib.sha256(b"".join(hashes)).hexdigest()[:12] if hashes else None


OUTPUTS = Outputs()
