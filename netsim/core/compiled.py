"""How hot loops are compiled."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numba._dispatcher import compute_fingerprint
from numpy.typing import NDArray

from netsim.core.compiler import Kernel

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one element of a structured array; kernels read its fields as attributes

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile a function with numba. It may not allocate: callers pass in what it fills."""
    return cast(_Function, Kernel(function))


def is_cached(compiled: Any) -> bool:
    """Whether a kernel's first call will probably need no compiling."""
    return bool(compiled.overloads or compiled._cache.has_any(compiled.targetctx.codegen()))


def compile_ahead(compiled: Any, *arguments: Any) -> bool:
    """Compile a kernel for arguments like these. Gives false if another process is at it."""
    return compiled.compile(tuple(map(numba.typeof, arguments)), wait=False) is not None


def pinned(compiled: _Function) -> _Function:
    """A kernel without numba's check of argument types, which can cost more than the call itself.

    Every call must pass the types of the first, down to each array's layout. Where
    NETSIM_CHECK_KERNEL_TYPES is set, as in the tests, other types raise a TypeError.
    """
    entry = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    checked = os.environ.get("NETSIM_CHECK_KERNEL_TYPES")
    return cast(_Function, _type_checked(call, compiled.__name__) if checked else call)


def _type_checked(call: Callable[..., Any], name: str) -> Callable[..., Any]:
    first: list[Any] = []
    passed: set[bytes] = set()  # numba's quick summaries of types, since typeof is slow

    def checked(*arguments: Any) -> Any:
        if (summary := compute_fingerprint(arguments)) not in passed:
            types = [numba.typeof(it) for it in arguments]
            first[:] = first or types
            for place, (then, now) in enumerate(zip(first, types, strict=True), 1):
                if now != then:
                    raise TypeError(f"argument {place} of {name} was {then}, and is now {now}")
            passed.add(summary)
        return call(*arguments)

    return checked
