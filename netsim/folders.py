"""Where bundled files and caches are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).resolve().parent


def bundled_folder(name: str) -> Path:
    """`scenarios` or `sumo`: inside the package in a wheel, beside it in a checkout."""
    installed = PACKAGE / "bundled" / name
    return installed if installed.is_dir() else PACKAGE.parent / name


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("NETSIM_CACHE_DIR") or user_cache_path("netsim")) / name
