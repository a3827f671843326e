"""Reads and writes the L1 memory of a ttnn device's worker cores."""

from __future__ import annotations

import ctypes
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TENSIX, WORKER = 5, 11  # In UMD's CoreType.


class Core(ctypes.Structure):
    """UMD's xy_pair."""

    _fields_ = (("x", ctypes.c_size_t), ("y", ctypes.c_size_t))


class CoreAddress(ctypes.Structure):
    """UMD's cxy_pair."""

    _fields_ = (("x", ctypes.c_size_t), ("y", ctypes.c_size_t), ("chip", ctypes.c_size_t))


class ExportedCluster:
    """The calls of ttnn.cluster, for a tt-metal such as 0.59 that has them only in C++."""

    def __init__(self) -> None:
        mapped = (line.split(None, 5)[-1] for line in Path("/proc/self/maps").read_text().splitlines())
        library = ctypes.CDLL(next(path for path in mapped if "/libtt_metal.so" in path))
        self.context = library["_ZN2tt8tt_metal12MetalContext8instanceEv"]
        self.cluster = library["_ZN2tt8tt_metal12MetalContext11get_clusterEv"]
        self.write = library["_ZNK2tt7Cluster10write_coreEPKvjNS_3umd8cxy_pairEm"]
        self.read = library["_ZNK2tt7Cluster9read_coreEPvjNS_3umd8cxy_pairEm"]
        self.locate = library["_ZNK2tt7Cluster47get_virtual_coordinate_from_logical_coordinatesEiNS_3umd7xy_pairERK8CoreType"]
        self.locate.argtypes, self.locate.restype = [ctypes.c_void_p, ctypes.c_int, Core, ctypes.POINTER(ctypes.c_int)], Core
        self.descriptor = library["_ZNK2tt7Cluster12get_soc_descEi"]
        self.grid_size = library["_ZNK16tt_SocDescriptor13get_grid_sizeE8CoreType"]
        self.descriptor.argtypes = self.grid_size.argtypes = [ctypes.c_void_p, ctypes.c_int]
        self.grid_size.restype = Core
        self.context.restype = self.cluster.restype = self.descriptor.restype = ctypes.c_void_p
        self.cluster.argtypes = [ctypes.c_void_p]
        self.write.argtypes = self.read.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint32, CoreAddress, ctypes.c_uint64]

    def grid(self, chip: int) -> Any:
        """Of all Tensix cores. A program may name cores outside the device's compute grid, which is one core on a simulator."""
        return self.grid_size(self.descriptor(self.cluster(self.context()), chip), TENSIX)

    def worker_core(self, chip: int, x: int, y: int) -> Any:
        return self.locate(self.cluster(self.context()), chip, Core(x, y), ctypes.c_int(WORKER))

    def write_to_core(self, chip: int, x: int, y: int, address: int, data: bytes) -> None:
        self.write(self.cluster(self.context()), data, len(data), CoreAddress(x, y, chip), address)

    def read_from_core(self, chip: int, x: int, y: int, address: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.read(self.cluster(self.context()), data, size, CoreAddress(x, y, chip), address)
        return data.raw


def find_cluster() -> Any:
    """None if the test has not imported ttnn, or its tt-metal offers no way to L1."""
    public = getattr(sys.modules.get("ttnn"), "cluster", None)
    if hasattr(public, "write_to_core"):
        return public
    try:
        return ExportedCluster()
    except (StopIteration, OSError, AttributeError):
        return None


def is_device(value: object) -> bool:
    return hasattr(type(value), "compute_with_storage_grid_size") and hasattr(type(value), "get_device_ids")


def workers(cluster: Any, device: Any) -> Iterator[tuple[dict[str, int], tuple[int, int, int]]]:
    """Each worker core's logical coordinates, with its chip and its coordinates on the NoC."""
    for chip in device.get_device_ids():
        grid = cluster.grid(chip) if isinstance(cluster, ExportedCluster) else device.compute_with_storage_grid_size()
        for x in range(grid.x):
            for y in range(grid.y):
                core = (cluster.worker_core(chip, x, y) if isinstance(cluster, ExportedCluster)
                        else device.worker_core_from_logical_core(sys.modules["ttnn"].CoreCoord(x, y)))
                yield {"x": x, "y": y}, (chip, core.x, core.y)


def write_step(cluster: Any, device: Any, step: dict[str, Any]) -> None:
    for logical, core in workers(cluster, device):
        words = [0] * step["words"]
        for word in step["writes"]:
            if word.get("core", logical) == logical:
                words[word["index"]] = word["value"]
        cluster.write_to_core(*core, step["address"], struct.pack(f"<{len(words)}I", *words))


def read_step(cluster: Any, device: Any, step: dict[str, Any], largest: dict[int, int]) -> None:
    """Raises each entry of `largest` to the value that its word has on any of the step's cores."""
    named = [word.get("core") for word in step["writes"]]
    for logical, core in workers(cluster, device) if step["reads"] else ():
        if logical in named or None in named or not named:
            words = struct.unpack(f"<{step['words']}I", cluster.read_from_core(*core, step["address"], 4 * step["words"]))
            for index in step["reads"]:
                largest[index] = max(largest.get(index, 0), words[index])
