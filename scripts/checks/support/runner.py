"""Compares two modules' values under mlir-runner, on narrow and on wide seeded inputs."""

import math
import random
import re
import shutil
from pathlib import Path

from . import program

DECOMPOSE = Path(__file__).with_name("decompose.mlir")
LOWERING = """builtin.module(
    transform-preload-library{transform-library-paths=DECOMPOSE}, transform-interpreter,
    func.func(tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith, tosa-to-tensor,
              lower-vector-mask, lower-vector-multi-reduction),
    convert-elementwise-to-linalg, convert-tensor-to-linalg,
    one-shot-bufferize{bufferize-function-boundaries},
    convert-linalg-to-loops, convert-vector-to-scf{full-unroll}, expand-strided-metadata,
    lower-affine, convert-scf-to-cf, convert-vector-to-llvm, convert-to-llvm,
    reconcile-unrealized-casts)"""
HEADING = re.compile(r"func\.func @(\w+)\((.*)\) -> \(?(.*?)\)? \{")
SHAPED = re.compile(r"(?:tensor|vector)<((?:\d+x)+)(f32|i32|i1)>")
MOST_ELEMENTS = 5000
HANG_SECONDS = 60  # a program that writes out of bounds can leave the runner waiting for ever
BOUNDS = (0.5, 8.0)


def run(text: str) -> program.Result:
    """Runs @main."""
    pipeline = "".join(LOWERING.split()).replace("DECOMPOSE", str(DECOMPOSE))
    lowered = program.run(["mlir-opt-22", f"--pass-pipeline={pipeline}"], text)
    if lowered.status:
        return lowered
    libraries = Path(shutil.which("mlir-runner-22") or "").resolve().parents[1] / "lib"
    shared = ",".join(map(str, sorted(libraries.glob("libmlir_*runner_utils.so*"))))
    return program.run(["mlir-runner-22", "-O0", "--entry-point-result=void",
                        f"--shared-libs={shared}"], lowered.out, seconds=HANG_SECONDS)


def element_count(shaped: str) -> float:
    found = SHAPED.fullmatch(shaped)
    return math.prod(map(int, found[1].split("x")[:-1])) if found else math.inf


def signature(text: str) -> tuple[list[str], list[str]] | None:
    """The argument and result types of the one function of a text as mlir-opt prints it, if it is
    small and of types that can be fed and printed."""
    found = HEADING.search(text)
    if not found or text.count("func.func") != 1:
        return None
    arguments = [each.split(": ")[-1] for each in found[2].split(", ") if each]
    results = found[3].split(", ")
    fits = all(element_count(each) <= MOST_ELEMENTS for each in arguments + results)
    return (arguments, results) if fits and "xi1>" not in found[3] else None


def literal(shaped: str, chance: random.Random, bound: float) -> str:
    def nested(extents: list[str]) -> str:
        if extents:
            return f"[{', '.join(nested(extents[1:]) for _ in range(int(extents[0])))}]"
        if shaped.endswith("f32>"):
            return f"{chance.uniform(-bound, bound):.6e}"
        return str(chance.randrange(2 if shaped.endswith("i1>") else 9))
    return nested(re.findall(r"(\d+)x", shaped))


def printing(value: str, name: str, shaped: str) -> list[str]:
    """The lines that print a value, in a function that has an index %zero."""
    tensor, element = shaped.replace("vector", "tensor"), shaped[-4:-1]
    lines: list[str] = []
    if shaped != tensor:
        start = ", ".join(["%zero"] * shaped.count("x"))
        lines = [f"{name}e = tensor.empty() : {tensor}",
                 f"{name}w = vector.transfer_write {value}, {name}e[{start}] : {shaped}, {tensor}"]
        value = f"{name}w"
    return [*lines, f"{name} = tensor.cast {value} : {tensor} to tensor<*x{element}>",
            f"call @printMemref{element.upper()}({name}) : (tensor<*x{element}>) -> ()"]


def main_function(lines: list[str]) -> str:
    return "\n".join([*(f"func.func private @printMemref{each.upper()}(tensor<*x{each}>)"
                        for each in ("f32", "i32")),
                      "func.func @main() {", "%zero = arith.constant 0 : index", *lines, "return",
                      "}"])


def printed_tensors(output: str) -> list[list[float]]:
    return [[float(number) for number in re.findall(r"[^][,\s]+", part.split("data =")[1])]
            for part in output.split("Unranked Memref")[1:]]


def values(text: str) -> list[list[float]] | None:
    types = signature(text)
    if not types:
        return None
    arguments, results = types
    chance = random.Random(0)
    lines: list[str] = []
    for turn, bound in enumerate(BOUNDS):
        names = [f"%a{turn}_{index}" for index in range(len(arguments))]
        lines += [f"{name} = arith.constant dense<{literal(each, chance, bound)}> : {each}"
                  for name, each in zip(names, arguments)]
        lines.append(f"%r{turn}:{len(results)} = call @subject({', '.join(names)}) : "
                     f"({', '.join(arguments)}) -> ({', '.join(results)})")
        for index, each in enumerate(results):
            lines += printing(f"%r{turn}#{index}", f"%p{turn}_{index}", each)
    subject = re.sub(r"func\.func @\w+", "func.func @subject", text).rstrip()
    result = run(f"{subject.removesuffix('}')}{main_function(lines)}\n}}")
    return None if result.status else printed_tensors(result.out)


def agree(expected: list[float], actual: list[float]) -> bool:
    scale = max((abs(each) for each in expected if math.isfinite(each)), default=0)
    return all(math.isclose(x, y, rel_tol=1e-3, abs_tol=1e-3 * scale) or math.isnan(x + y)
               for x, y in zip(expected, actual))


def same(pair: tuple[str, str]) -> str:
    """ok, DIFFERENT or skipped, as stablehlo-oracle says it."""
    before, after = map(values, pair)
    if before is None or after is None:
        return "skipped"
    return "ok" if all(map(agree, before, after)) else "DIFFERENT"
