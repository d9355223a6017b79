"""Two changes to how Numba compiles the engine, whose loops are short and whose indices are never negative.

Players and analyses have long loops over numbers, and are compiled as usual.
"""

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import compiler, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NoPythonSupportedFeatureValidation


def in_engine(module: str) -> bool:
    return module.startswith("hiddenroles.envs.")


def keep_loops_plain(module: Any, function: Any) -> None:
    """Setting up a vectorised or partly unrolled loop costs more than going round five seats: a fifth of the speed."""
    hints = [
        module.add_metadata(["llvm.loop.unroll.runtime.disable"]),
        module.add_metadata(["llvm.loop.isvectorized", llvm.IntType(32)(1)]),
    ]
    earlier = set()
    for block in function.blocks:
        earlier.add(block)
        if isinstance(block.terminator, llvm.Branch) and block.terminator.operands[0] in earlier:
            loop = llvm.MDValue(module, hints, str(len(module.metadata)))
            loop.operands = (loop, *hints)  # LLVM wants a loop's node to name itself first
            block.terminator.set_metadata("llvm.loop", loop)


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(part) for part in index])
    return types.uint64 if isinstance(index, types.Integer) else index


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Drops the test that lets a negative index count from the end, which halves the speed."""

    _name = "hiddenroles_unsigned_indices"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for node, call in list(state.calltypes.items()):
            indexing = isinstance(node, ir.SetItem) or (isinstance(node, ir.Expr) and node.op == "getitem")
            if indexing and call is not None and isinstance(call.args[0], types.Array):
                del state.calltypes[node]
                state.calltypes[node] = call.replace(args=(call.args[0], _unsigned(call.args[1]), *call.args[2:]))
        return True


class EngineCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        if in_engine(self.state.func_id.modname):
            pipeline.add_pass_after(_UnsignedIndices, NoPythonSupportedFeatureValidation)
            pipeline.finalize()
        return [pipeline]
