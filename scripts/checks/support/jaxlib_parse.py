"""Runs under jaxlib's Python: reads a JSON list of texts, and writes a line of JSON for each."""

import json
import sys

from jax._src.interpreters import mlir
from jaxlib.mlir import ir


def answer(text: str) -> dict[str, str]:
    try:
        module = ir.Module.parse(text)
    except ir.MLIRError as error:
        return {"refusal": " ".join(str(error).split())[:300]}
    return {"text": module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True,
                                             use_local_scope=True)}


def main() -> None:
    with mlir.make_ir_context() as context:
        context.allow_unregistered_dialects = True
        context.enable_multithreading(False)
        for text in json.load(sys.stdin):
            print(json.dumps(answer(text)), flush=True)


if __name__ == "__main__":
    main()
