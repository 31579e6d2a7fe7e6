"""numba's compiler, less the work that kernels do not need.

Left alone, numba optimises each function, wraps it for Python and makes its machine code, and does
all that again within each of its callers. Here a callee stays LLVM's source, so that a kernel which
Python calls is optimised once, as a whole. That takes under half the time, and `frontend.py` saves
another fifth.
"""

import gc
from collections.abc import Callable
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any

from llvmlite.binding import parse_bitcode, set_option
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from netsim.core.frontend import Frontend
from netsim.core.garbage import collector_paused
from netsim.core.kernel_cache import KernelCache

_OPTIONS = {"nopython": True, "error_model": "numpy", "forceinline": True, "_nrt": False}


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """What Python calls. To other kernels, it stands for its callee."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        options |= _OPTIONS | {"no_cfunc_wrapper": True}
        super().__init__(function, {}, options, _EntryCompiler)
        self._cache = KernelCache(function)

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def compile(self, signature: Any, wait: bool = True) -> Any:
        """Without `wait`, it does nothing if another process is compiling the same."""
        with self._cache.turn(signature, self.targetctx.codegen(), wait) as ours:
            return super().compile(signature) if ours or wait else None

    @cached_property
    def _numba_type_(self) -> Any:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        self._callee = CPUDispatcher(self.py_func, {}, options, _CalleeCompiler)
        return self._callee._numba_type_


class _Entry(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Most loops are short, so unrolling those of unknown length would only add code."""
        passes, builder = self._codegen._module_pass_manager(opt=2)
        set_option("netsim", "-unroll-runtime=false")
        passes.run(self._final_module, builder)
        set_option("netsim", "-unroll-runtime=true")


class _Callee(_Entry):
    """It has no machine code, and so no place for the environment that numba gives `codegen`."""

    codegen = property(lambda self: self)

    def set_env(self, name: str, environment: Any) -> None:
        pass

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def finalize(self) -> None:
        """Bitcode takes a fraction of the memory of LLVM's own form."""
        self._finalized = True
        self.bitcode = super()._get_module_for_linking().as_bitcode()
        self._final_module = self._shared_module = None

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. Callers come first, since LLVM takes only what is called."""
        graph, waiting = {}, [self]
        while waiting:
            if (library := waiting.pop()) not in graph:
                graph[library] = library._linking_libraries if isinstance(library, _Callee) else []
                waiting += graph[library]
        own, *called = (
            parse_bitcode(it.bitcode)
            if isinstance(it, _Callee)
            else it._get_module_for_linking().clone()
            for it in reversed([*TopologicalSorter(graph).static_order()])
        )
        for module in called:
            own.link_in(module)
        return own


class _CalleeCompiler(Frontend):
    library: type[_Entry] = _Callee

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        """The garbage is collected once for each function, which saves a tenth of the time."""
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with collector_paused():
            gc.collect(1)
            result = super().compile_extra(function)
        return result._replace(type_annotation="", metadata={"timers": {}})


class _EntryCompiler(_CalleeCompiler):
    library = _Entry
