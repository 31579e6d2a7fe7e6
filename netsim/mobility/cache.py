"""Keeps trajectories on disk, under a hash of everything that made them."""

import hashlib
import logging
import os
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from netsim.core.folders import cache_folder, evict
from netsim.io import paged
from netsim.io.atomic import replacing
from netsim.io.checksums import file_digest
from netsim.mobility.trajectories import Source, Trajectories

MAX_BYTES = 1_000_000_000
_ARRAYS = ("names", "size_m", "kinds", "offsets")
_SAMPLES = "samples.f8"  # raw, so that they are copied a block at a time


def cached(
    files: Iterable[Path], settings: object, make: Callable[[], Trajectories]
) -> Trajectories:
    """The stored result for these files' contents and these settings, or else `make()`'s."""
    digest = hashlib.sha256(repr(settings).encode())
    for each in (*files, *sorted(Path(__file__).parent.rglob("*.py"))):
        digest.update(file_digest(each).encode())
    path = cache_folder("trajectories") / f"{digest.hexdigest()}.npz"

    with suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        os.utime(path)  # eviction goes by last use
        return _load(path)
    trajectories = make()
    try:
        _store(trajectories, path)
    except OSError as error:
        logging.getLogger("netsim").warning("Traffic was not cached: %s", error)
    return trajectories


def _load(path: Path) -> Trajectories:
    with path.open("rb") as file, np.load(file) as stored, stored.zip.open(_SAMPLES) as samples:
        source = Source(*(tuple(stored[name].tolist()) for name in Source._fields))
        blocks = iter(partial(samples.read, 32 * paged.BLOCK_ROWS), b"")
        arrays = {name: stored[name] for name in _ARRAYS}
        arrays["samples"] = paged.joined((np.frombuffer(it).reshape(-1, 4) for it in blocks), 4)
        return Trajectories(**arrays, end_s=float(stored["end_s"]), source=source)


def _store(trajectories: Trajectories, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        arrays = {name: getattr(trajectories, name) for name in (*_ARRAYS, "end_s")}
        words = {name: np.array(it, str) for name, it in trajectories.source._asdict().items()}
        np.savez(draft, allow_pickle=False, **arrays | words)
        with (
            zipfile.ZipFile(draft, "a") as entry,
            entry.open(_SAMPLES, "w", force_zip64=True) as file,
        ):
            for block in paged.blocks(trajectories.samples):
                file.write(block.tobytes())
    evict(path.parent.glob("*.npz"), MAX_BYTES)
