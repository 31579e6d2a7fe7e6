"""Where bundled files and caches are."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).resolve().parents[1]
SHIPPED_MODELS = PACKAGE / "models"
MODEL_CARD = "model.json"


def bundled_folder(name: str) -> Path:
    """`scenarios`, `sumo` or `results`: inside the package in a wheel, beside it in a checkout."""
    installed = PACKAGE / "bundled" / name
    return installed if installed.is_dir() else PACKAGE.parent / name


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("NETSIM_CACHE_DIR") or user_cache_path("netsim")) / name


def evict(cached: Iterable[Path], most_bytes: int) -> None:
    """Delete the least recently used files, until the rest fit. Users of a file must touch it."""
    with suppress(FileNotFoundError):  # another run is evicting too
        for file in sorted(cached, key=os.path.getmtime, reverse=True):
            most_bytes -= file.stat().st_size
            if most_bytes < 0:
                file.unlink()


def expand_home(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises on an unknown user)
