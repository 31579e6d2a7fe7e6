"""Peak memory of long runs of `netsim run highway`, report included, with an empty cache.

python -m benchmarks.speed.memory [PAIRS]    # 50 by default, which takes about ten minutes
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.yardstick import command, say

HOUR_S = 3600


def peak_mb(duration_s, pairs, cache):
    """SUMO makes the traffic anew. Kernels are compiled unless the folder `cache` has them."""
    shutil.rmtree(Path(cache) / "trajectories", ignore_errors=True)
    line = f"run highway --controller ekf --set duration_s={duration_s} --jobs 1"
    with tempfile.TemporaryDirectory() as out:
        words = (*line.split(), "--set", f"links.max_pairs={pairs}", "--out", out)
        return command("-m", "netsim", *words, NETSIM_CACHE_DIR=str(cache))[1]


def memory(pairs=50):
    """The ratio is taken with compiled kernels, since the compiler's memory would hide growth."""
    with tempfile.TemporaryDirectory() as cache:
        cold_mb = peak_mb(HOUR_S, pairs, cache)
        say("Peak memory of an hour's traffic, with no caches", f"{cold_mb:.0f} MB", "under 600")
        short_mb, long_mb = (peak_mb(it, pairs, cache) for it in (HOUR_S // 10, HOUR_S))
    figure = f"{long_mb / short_mb:.2f} x {short_mb:.0f} MB"
    say("Peak memory of an hour, against six minutes", figure, "at most 1.3")


if __name__ == "__main__":
    memory(*map(int, sys.argv[1:]))
