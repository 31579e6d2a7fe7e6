"""A folder of sites. Each is a folder of its own, which appears whole or not at all.

There is no index and nothing is ever rewritten, so writers need no lock.
"""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from netsim.core.compiled import Array
from netsim.core.errors import InputError, suggest
from netsim.core.folders import expand_home
from netsim.io.atomic import flush
from netsim.io.stored import read_stored
from netsim.transfer.clouds import read_cloud
from netsim.transfer.donors import Profile
from netsim.transfer.views import Mirror, View

ENTRY, CLOUD, VIEW = "site.json", "cloud.npy", "view.npy"
_NAME = re.compile(r"\w[\w.-]{0,63}")


class Cost(BaseModel):
    steps: int
    macs: int
    cpu_s: float


class Training(BaseModel):
    """How a site got its model."""

    how: str
    lineage: tuple[str, ...]  # its donor, that one's donor, and so on
    rsrp_ratio: float
    fixed_beam_ratio: float
    geometry_ratio: float | None = None  # sites of 0.1.0 lack it
    cost: Cost
    donor_distance_m2: float | None = None
    donor_gap_deg: float | None = None  # if the donor was chosen by its view
    donor_cost: Cost | None = None  # of the donor's own training


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1]
    points: int
    training: Training | None  # None for a site with only a cloud
    mirrors: tuple[Mirror, ...] = ()  # as in its View; empty if it has no view


class Library:
    def __init__(self, folder: str | Path, *, may_be_new: bool = False) -> None:
        self.folder = expand_home(folder)
        if not (self.folder.is_dir() or (may_be_new and not self.folder.exists())):
            raise InputError(f"{folder}: no such library folder; `netsim site add` makes one")

    def names(self) -> list[str]:
        found = (path.parent.name for path in self.folder.glob(f"*/{ENTRY}"))
        return sorted(filter(_NAME.fullmatch, found))

    def entry(self, name: str) -> Entry:
        return read_stored(Entry, self._existing(name) / ENTRY)

    def cloud(self, name: str) -> Array:
        return read_cloud(self._existing(name) / CLOUD)

    def profile(self, name: str) -> Profile:
        if not (mirrors := self.entry(name).mirrors):
            return Profile(self.cloud(name))
        return Profile(self.cloud(name), View(read_cloud(self.folder / name / VIEW), mirrors))

    def require_free(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise InputError(f"'{name}' is no site name: use up to 64 letters, digits, _ . and -")
        if (self.folder / name).exists():
            raise InputError(f"{self.folder} already has '{name}'; choose another name")

    def store(
        self,
        name: str,
        cloud: Array,
        training: Training | None = None,
        write_model: Callable[[Path], None] | None = None,
        view: View | None = None,
    ) -> Entry:
        self.require_free(name)
        mirrors = view.mirrors if view else ()
        entry = Entry(format=1, points=len(cloud), training=training, mirrors=mirrors)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder, prefix=".draft-") as scratch:
                (draft := Path(scratch) / "site").mkdir()
                np.save(draft / CLOUD, cloud)
                if view:
                    np.save(draft / VIEW, view.directions)
                (draft / ENTRY).write_text(entry.model_dump_json(indent=2) + "\n", "utf-8")
                if write_model:
                    write_model(draft)
                for path in draft.iterdir():
                    flush(path)
                draft.rename(self.folder / name)  # fails if another writer has taken the name
        except OSError as error:
            self.require_free(name)
            raise InputError(f"{self.folder}: '{name}' could not be stored: {error}") from None
        return entry

    def _existing(self, name: str) -> Path:
        if not (_NAME.fullmatch(name) and (self.folder / name / ENTRY).is_file()):
            raise InputError(f"{self.folder} has no site '{name}'. {suggest(name, self.names())}")
        return self.folder / name
