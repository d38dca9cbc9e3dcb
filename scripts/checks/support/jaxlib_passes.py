"""Runs under jaxlib's Python: reads a JSON list of texts, runs the pass that the argument names on
each, and writes a line of JSON for each: the result, or an empty string."""

import json
import sys

from jax._src.interpreters import mlir
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir.dialects import stablehlo


def run(name: str, text: str) -> str:
    try:
        module = ir.Module.parse(text)
        before = str(module)
        passmanager.PassManager.parse(f"builtin.module(func.func({name}))").run(module.operation)
    except ir.MLIRError:
        return ""
    return "" if str(module) == before else str(module)


def main() -> None:
    stablehlo.register_stablehlo_passes()
    with mlir.make_ir_context() as context:
        context.allow_unregistered_dialects = True
        context.enable_multithreading(False)
        for text in json.load(sys.stdin):
            print(json.dumps(run(sys.argv[1], text)), flush=True)


if __name__ == "__main__":
    main()
