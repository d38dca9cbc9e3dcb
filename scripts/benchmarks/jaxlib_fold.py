"""Runs under jaxlib's Python: folds a file with StableHLO's own pass and prints the result. The
seconds that this takes, without Python's start, go to standard error."""

import sys
import time
from pathlib import Path

from jax._src.interpreters import mlir
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir.dialects import stablehlo

PIPELINE = "builtin.module(func.func(stablehlo-aggressive-folder))"


def main() -> None:
    stablehlo.register_stablehlo_passes()
    with mlir.make_ir_context():
        start = time.perf_counter()
        module = ir.Module.parse(Path(sys.argv[1]).read_text())
        passmanager.PassManager.parse(PIPELINE).run(module.operation)
        print(module, flush=True)
        print(time.perf_counter() - start, file=sys.stderr)


if __name__ == "__main__":
    main()
