"""Runs under jaxlib's Python: reads a JSON list of modules whose @main takes no argument, and writes
a line of JSON for each: its results as flat lists, or why XLA refuses it."""

import json
import sys

import jax
import numpy as np
from jax._src import xla_bridge


def answer(text: str) -> dict[str, object]:
    try:
        results = xla_bridge.get_backend("cpu").compile(text).execute([])
    except RuntimeError as error:
        return {"refusal": " ".join(str(error).split())[:200]}
    return {"results": [np.asarray(result).ravel().tolist() for result in results]}


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    for text in json.load(sys.stdin):
        print(json.dumps(answer(text)), flush=True)


if __name__ == "__main__":
    main()
