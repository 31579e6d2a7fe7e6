"""Kernels' argument types, and the cache of their machine code."""

import math
import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from netsim.core import kernel_cache
from netsim.core.compiled import compile_ahead, is_cached, kernel, pinned


def add(a, b):
    return a + b


def last(values):
    return values[-1]


def third(values):
    return values[2]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NETSIM_CACHE_DIR", str(tmp_path))
    return lambda: [it for it in tmp_path.rglob("*") if it.is_file() and "lock" not in it.name]


def test_a_pinned_kernel_refuses_other_types_than_its_first():
    total, final = pinned(kernel(add)), pinned(kernel(last))
    assert total(1, 2) == 3
    assert total(np.int64(2), 2) == 4
    with pytest.raises(TypeError, match="argument 2 of add was int64, and is now float64"):
        total(1, 2.0)

    assert final(np.arange(4)) == 3  # as float64, these bytes are 1.5e-323
    for other in (np.arange(4.0), np.arange(8)[::2]):
        with pytest.raises(TypeError, match="argument 1 of last"):
            final(other)


@pytest.mark.parametrize(
    "damage",
    [lambda it: b"", lambda it: it[:100], lambda it: it[:-900] + bytes(300) + it[-600:]],
    ids=["emptied", "cut short", "zeroed"],
)
def test_a_damaged_cache_mends_itself(cache, damage):
    assert kernel(add)(1, 2) == 3
    for file in cache():
        file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        again = kernel(add)
        assert again(1, 2) == 3
        assert again.stats.cache_hits.total() == hits


def test_kernels_run_where_the_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NETSIM_CACHE_DIR", str(tmp_path / "file"))
    assert kernel(add)(math.pi, 1) == math.pi + 1


def test_each_kind_of_cpu_has_its_own_files(cache):
    assert kernel(add)(1, 2) == 3
    here = {it: it.read_bytes() for it in cache()}
    code = "from test_compiled import add, kernel; assert kernel(add)(1, 2) == 3"
    other = {"NUMBA_CPU_NAME": "generic", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", code], env=os.environ | other, check=True)
    assert len({it.parent for it in cache()}) == 2
    assert {it: it.read_bytes() for it in here} == here


def test_numba_boundscheck_is_not_undone_by_the_cache(cache, monkeypatch):
    assert kernel(third)(np.arange(4)) == 2
    monkeypatch.setattr(numba.core.config, "BOUNDSCHECK", 1)
    with pytest.raises(IndexError):
        kernel(third)(np.arange(4)[:2])


def test_a_kernel_that_another_is_compiling_is_left_to_it(cache):
    mine, theirs = kernel(add), kernel(add)
    with theirs._cache.turn((numba.int64,) * 2, theirs.targetctx.codegen(), wait=False):
        assert not compile_ahead(mine, 1, 2)
        assert not is_cached(mine)
    assert compile_ahead(theirs, 1, 2)
    assert is_cached(mine)
    assert mine(1, 2) == 3
    assert mine.stats.cache_hits.total() == 1


def test_the_least_recently_used_kernels_leave_a_full_cache(cache, monkeypatch):
    for function in (last, third):
        kernel(function)(np.arange(4))
    for file in cache():
        os.utime(file, (0, 0))
    kernel(last)(np.arange(4))
    monkeypatch.setattr(kernel_cache, "MAX_BYTES", 2.5 * max(it.stat().st_size for it in cache()))
    kernel_cache._evict_once.cache_clear()  # as in a new process
    kernel(add)(1, 2)
    assert {it.name.partition("-")[0] for it in cache()} == {"add", "last"}
