"""The modules that the benchmarks read. Each is written to the working directory."""

from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random

PERMUTATIONS = [", ".join(map(str, axes)) for axes in permutations(range(4))]
REACH = 6


def written(name: str, lines: list[str]) -> Path:
    path = Path(f"{name}.mlir")
    path.write_text("\n".join(lines) + "\n")
    return path


def transpose(dialect: str, kind: str, operand: str, axes: str) -> str:
    if dialect == "tosa":
        return f"tosa.transpose {operand} {{perms = array<i32: {axes}>}} : ({kind}) -> {kind}"
    return f"vector.transpose {operand}, [{axes}] : {kind} to {kind}"


def addition(dialect: str, kind: str, left: str, right: str) -> str:
    if dialect == "tosa":
        return f"tosa.add {left}, {right} : ({kind}, {kind}) -> {kind}"
    return f"arith.addf {left}, {right} : {kind}"


@cache
def chain(dialect: str, ops: int) -> Path:
    """Additions, one to three transposes apart, each of which also reads a recent sum. Only
    rewrites of transposes apply, so permscope and the canonicalizer have the same work."""
    kind = f"{'tensor' if dialect == 'tosa' else 'vector'}<4x4x4x4xf32>"
    random = Random(1)
    body: list[str] = []
    sums = ["%x"]
    while len(body) < ops:
        value = sums[-1]
        for axes in random.choices(PERMUTATIONS, k=random.randint(1, 3)):
            body.append(transpose(dialect, kind, value, axes))
            value = f"%{len(body) - 1}"
        body.append(addition(dialect, kind, value, random.choice(sums[-REACH:])))
        sums.append(f"%{len(body) - 1}")
    return written(f"{dialect}-{ops}", [
        f"func.func @main(%x: {kind}) -> {kind} {{",
        *(f"  %{number} = {op}" for number, op in enumerate(body)),
        f"  return {sums[-1]} : {kind}", "}"])


def transposed_iota() -> Path:
    source, result = "tensor<30x80x5000xi32>", "tensor<5000x80x30xi32>"
    return written("iota", [
        f"func.func @main() -> {result} {{",
        f"  %rows = stablehlo.iota dim = 0 : {source}",
        f"  %moved = stablehlo.transpose %rows, dims = [2, 1, 0] : ({source}) -> {result}",
        f"  return %moved : {result}", "}"])


def transpose_run(length: int) -> Path:
    """Transposes in one row, which can be composed in very many orders."""
    kind = "vector<4x4x4x4xf32>"
    random = Random(1)
    return written("run", [
        f"func.func @main(%0: {kind}) -> {kind} {{",
        *(f"  %{number + 1} = {transpose('vector', kind, f'%{number}', random.choice(PERMUTATIONS))}"
          for number in range(length)),
        f"  return %{length} : {kind}", "}"])
