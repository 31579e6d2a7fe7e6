"""Keeps kernels' machine code on disk, in place of numba's own cache.

That one misses edits to callees in other files, trusts damaged files, and has an index that
processes on different CPUs write at once. Here a file is named for all that its code depends on,
and starts with its checksum. One that is damaged, or half written, is compiled and written anew.
While one process compiles a kernel, others that need it wait for its file.
"""

import hashlib
import inspect
import os
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock, Timeout
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from netsim.core.folders import PACKAGE, cache_folder, evict

MAX_BYTES = 500_000_000  # many versions of all kernels
_CHECKSUM_BYTES = 32
_PATIENCE_S = 60  # with another process that is compiling the same kernel
# These hold nothing that a kernel can use.
_PLAIN_PYTHON = re.compile(r"netsim\.(io\b|core\.(errors|folders|garbage|kernel_cache|plugins))")


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._folder = cache_folder("kernels")
        self._source = _fingerprint(Path(inspect.getfile(function)))

    def has_any(self, codegen: Any) -> bool:
        """Whether this version of the function is there, for any signature."""
        path = self._path((), codegen)
        return any(path.parent.glob(f"{path.stem}.*"))

    @contextmanager
    def turn(self, signature: Any, codegen: Any, wait: bool) -> Iterator[bool]:
        """Keeps other processes from compiling the same. Gives false if one is still at it."""
        path, ours = self._path(signature, codegen), True
        with ExitStack() as held:
            try:
                if not path.exists():
                    lock = path.with_name(f"lock-{path.name}")
                    held.enter_context(FileLock(lock, _PATIENCE_S * wait, poll_interval=0.01))
            except Timeout:
                ours = False
            except (OSError, NotImplementedError):  # a folder that cannot be written or locked
                pass
            yield ours

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self._path(signature, context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        with suppress(OSError):  # the cache may be another user's
            os.utime(path)
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses, which hold in this process only
            return
        path, code = self._path(signature, result.codegen), dumps(result._reduce())
        with suppress(OSError):  # on a full disk, the next run compiles again
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(hashlib.sha256(code).digest() + code)
            _evict_once(self._folder)

    def _path(self, signature: Any, codegen: Any) -> Path:
        function = self._function
        enclosed = dumps([cell.cell_contents for cell in function.__closure__ or ()])
        machine = (codegen.magic_tuple(), numba.__version__, sys.implementation.cache_tag)
        checks = "-checked" if numba.core.config.BOUNDSCHECK else ""
        code = (self._source, function.__module__, function.__code__.co_firstlineno, enclosed)
        name = f"{function.__name__}-{_digest(repr(code))}.{_digest(repr(signature))}"
        return self._folder / (_digest(repr(machine)) + checks) / name


@cache
def _evict_once(folder: Path) -> None:
    evict(folder.glob("*/*"), MAX_BYTES)


@cache
def _fingerprint(file: Path) -> str:
    """A hash of a module's source and of every netsim module that it reaches."""
    source, reached = file.read_text("utf-8"), []
    for module, names in re.findall(r"^from (netsim\.[\w.]+) import (\([^)]*|.*)", source, re.M):
        if not _PLAIN_PYTHON.match(module):
            place = PACKAGE.parent.joinpath(*module.split("."))
            inside = [place / name for name in re.findall(r"\w+", names)]
            reached += [it.with_suffix(".py") for it in (inside if place.is_dir() else [place])]
    return _digest("".join([source, *(_fingerprint(it) for it in reached if it.is_file())]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
