"""Modules that each make one thing large, to show how a command's time grows with it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import inputs

KIND = "tensor<4x4x4xf32>"


def turned(result: str, operand: str, kind: str = KIND, axes: str = "1, 2, 0") -> str:
    return f"  {result} = stablehlo.transpose {operand}, dims = [{axes}] : ({kind}) -> {kind}"


def function(name: str, body: list[str], result: str, kind: str = KIND) -> list[str]:
    return [f"func.func @{name}(%x: {kind}) -> {kind} {{", *body,
            f"  return {result} : {kind}", "}"]


def users(size: int) -> list[str]:
    """One value under many equal transposes, which are summed."""
    body = [f"  %s0 = stablehlo.negate %x : {KIND}"]
    for i in range(size):
        body += [turned(f"%t{i}", "%x"), f"  %s{i + 1} = stablehlo.add %s{i}, %t{i} : {KIND}"]
    return function("main", body, f"%s{size}")


def calls(size: int) -> list[str]:
    """A chain of calls that ends in a transpose."""
    lines: list[str] = []
    for i in range(size):
        lines += function(f"f{i}", [f"  %r = func.call @f{i + 1}(%x) : ({KIND}) -> {KIND}"], "%r")
    return lines + function(f"f{size}", [turned("%r", "%x")], "%r")


def concat(size: int) -> list[str]:
    """One op with many transposed operands."""
    whole = f"tensor<{4 * size}x4x4xf32>"
    arguments = ", ".join(f"%x{i}: {KIND}" for i in range(size))
    parts = ", ".join(f"%t{i}" for i in range(size))
    kinds = ", ".join([KIND] * size)
    return [f"func.func @main({arguments}) -> {whole} {{",
            *(turned(f"%t{i}", f"%x{i}") for i in range(size)),
            f"  %r = stablehlo.concatenate {parts}, dim = 0 : ({kinds}) -> {whole}",
            f"  return %r : {whole}", "}"]


def aliases(size: int) -> list[str]:
    """A type at the end of a chain of aliases."""
    chain = [f"!a0 = {KIND}", *(f"!a{i + 1} = !a{i}" for i in range(size))]
    kind = f"!a{size}"
    body = [turned("%t", "%x", kind), turned("%r", "%t", kind)]
    return chain + function("main", body, "%r", kind)


def functions(size: int) -> list[str]:
    """Many small functions, each with something to rewrite."""
    body = [turned("%a", "%x"), f"  %b = stablehlo.negate %a : {KIND}",
            turned("%r", "%b", axes="2, 0, 1")]
    return [line for i in range(size // 4) for line in function(f"f{i}", body, "%r")]


def constants(size: int) -> list[str]:
    """Many different constants, each transposed and added in."""
    kind = "tensor<2x2xf32>"
    body = [f"  %s0 = stablehlo.negate %x : {kind}"]
    for i in range(size // 3):
        body += [f"  %c{i} = stablehlo.constant dense<[[{i}.0, 1.0], [2.0, 3.0]]> : {kind}",
                 turned(f"%t{i}", f"%c{i}", kind, "1, 0"),
                 f"  %s{i + 1} = stablehlo.add %s{i}, %t{i} : {kind}"]
    return function("main", body, f"%s{size // 3}", kind)


def sums(size: int) -> list[str]:
    """The input of `opt`'s rows in StableHLO, where additions let transposes through."""
    random = Random(1)
    kind = "tensor<4x4x4x4xf32>"
    body: list[str] = []
    values = ["%x"]
    while len(body) < size:
        value = values[-1]
        for axes in random.choices(inputs.PERMUTATIONS, k=random.randint(1, 3)):
            body.append(turned(f"%{len(body)}", value, kind, axes))
            value = f"%{len(body) - 1}"
        other = random.choice(values[-inputs.REACH:])
        values.append(f"%{len(body)}")
        body.append(f"  {values[-1]} = stablehlo.add {value}, {other} : {kind}")
    return function("main", body, values[-1], kind)


def as_file(shape: Callable[[int], list[str]], size: int) -> Path:
    return inputs.written(f"{shape.__name__}-{size}", shape(size))


SHAPES: dict[str, Callable[[int], Path]] = {
    **{shape.__name__: partial(as_file, shape)
       for shape in (users, calls, concat, aliases, functions, constants, sums)},
    "tosa": partial(inputs.chain, "tosa"),
    "vector": partial(inputs.chain, "vector"),
}
