"""From Python to LLVM's source, by numba's own steps but with less repetition."""

from collections import Counter
from copy import copy
from functools import cache, partial
from typing import Any

from numba import extending, types
from numba.core import ir, typed_passes
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.untyped_passes import InlineClosureLikes

# They serve inner functions, arithmetic on whole arrays, and the freeing of memory.
_UNNEEDED = (InlineClosureLikes, typed_passes.NopythonRewrites, typed_passes.IRLegalization)


class Frontend(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        self.state.typingctx = _remembering(self.state.typingctx)
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, name)
            for step, name in pipeline.passes
            if step not in _UNNEEDED
        ]
        pipeline.finalize()
        return [pipeline]


@cache
def _remembering(context: Any) -> Any:
    """A typing context that works out the type of each kind of call only once."""
    own, remembered = copy(context), cache(partial(context.resolve_function_type, kws={}))

    def resolve(function: Any, args: Any, kws: Any) -> Any:
        if kws or not all(isinstance(it, types.Type) for it in args):
            return context.resolve_function_type(function, args, kws)
        if isinstance(function, types.Dispatcher):  # or each constant would compile it anew
            args = map(types.unliteral, args)
        return remembered(function, tuple(args))

    own.resolve_function_type = resolve
    return own


class _Lower(Lower):  # type: ignore[misc]
    def _find_singly_assigned_variable(self) -> None:
        """Arguments, and other names that only the first block sets, need no place on the stack."""
        super()._find_singly_assigned_variable()
        names = {
            label: [it.target.name for it in block.find_insts(ir.Assign)]
            for label, block in self.blocks.items()
        }
        counts = Counter(name for each in names.values() for name in each)
        self._singly_assigned_vars |= {it for it in names[self.firstblk] if counts[it] == 1}


@register_pass(mutates_CFG=False, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kernel_lowering"
    lowering_class = _Lower


class _PassedWhole(extending.models.TupleModel):  # type: ignore[misc]
    """numba would pass each array's seven parts alone, which makes hundreds of arguments."""

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


@extending.register_model(types.NamedTuple)  # type: ignore[untyped-decorator]
def _named_tuple_model(manager: Any, kind: Any) -> Any:
    ours = kind.instance_class.__module__.startswith("netsim.")
    return (_PassedWhole if ours else extending.models.TupleModel)(manager, kind)
