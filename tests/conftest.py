import os
from pathlib import Path

# Before netsim is imported: tests leave the user's cache alone.
os.environ["NETSIM_CACHE_DIR"] = str(Path(__file__).parent.parent / ".pytest_cache" / "netsim")
os.environ["OMP_NUM_THREADS"] = "1"  # the literal references' small matrices are faster on one
