"""Seeded TOSA, vector and linalg functions in which only transposes can be simplified."""

import random
from dataclasses import dataclass
from math import prod

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Value:
    name: str
    shape: Shape
    # Upstream folds other ops on such a value, which no transpose pattern mirrors.
    foldable: bool = False


def listed(numbers: Shape | list[int]) -> str:
    return ", ".join(map(str, numbers))


class Function:
    def __init__(self, dialect: str, seed: int) -> None:
        self.dialect = dialect
        self.random = random.Random(f"{dialect}{seed}")
        self.arguments: list[str] = []
        self.lines: list[str] = []
        self.values: list[Value] = []

    def type(self, shape: Shape) -> str:
        kind = "vector" if self.dialect == "vector" else "tensor"
        return f"{kind}<{''.join(f'{extent}x' for extent in shape)}f32>"

    def shape(self) -> Shape:
        extents = self.random.choice([(3,), (1, 3), (1, 2, 3, 4)])
        return tuple(self.random.choice(extents) for _ in range(self.random.randint(1, 4)))

    def argument(self, shape: Shape) -> Value:
        self.arguments.append(f"%arg{len(self.arguments)}: {self.type(shape)}")
        return Value(self.arguments[-1].partition(":")[0], shape)

    def op(self, text: str, shape: Shape, foldable: bool = False) -> Value:
        value = Value(f"%{len(self.lines)}", shape, foldable)
        self.lines.append(f"  {value.name} = {text}\n")
        return value

    def outs(self, shape: Shape) -> str:
        empty = self.op(f"tensor.empty() : {self.type(shape)}", shape)
        return f"outs({empty.name} : {self.type(shape)})"

    def transpose(self, x: Value) -> Value:
        order = self.random.sample(range(len(x.shape)), len(x.shape))
        shape = tuple(x.shape[axis] for axis in order)
        old, new = self.type(x.shape), self.type(shape)
        if self.dialect == "tosa":
            text = f"tosa.transpose {x.name} {{perms = array<i32: {listed(order)}>}} : ({old}) -> {new}"
        elif self.dialect == "vector":
            text = f"vector.transpose {x.name}, [{listed(order)}] : {old} to {new}"
        else:
            text = f"linalg.transpose ins({x.name} : {old}) {self.outs(shape)} permutation = {order}"
        return self.op(text, shape, x.foldable)

    def add(self, x: Value) -> Value:
        others = [y for y in self.values if y.shape == x.shape and not y.foldable]
        y = self.random.choice(others) if others else self.argument(x.shape)
        names, kind = f"{x.name}, {y.name}", self.type(x.shape)
        if self.dialect == "tosa":
            return self.op(f"tosa.add {names} : ({kind}, {kind}) -> {kind}", x.shape)
        if self.dialect == "vector":
            return self.op(f"arith.addf {names} : {kind}", x.shape)
        return self.op(f"linalg.add ins({names} : {kind}, {kind}) {self.outs(x.shape)} -> {kind}",
                       x.shape)

    def constant(self, _: Value) -> Value:
        shape = self.shape()
        data = self.random.choice(["2.0", f'"0x{self.random.randbytes(4 * prod(shape)).hex()}"'])
        literal = f"dense<{data}> : {self.type(shape)}"
        text = (f'"tosa.const"() <{{values = {literal}}}> : () -> {self.type(shape)}'
                if self.dialect == "tosa" else f"arith.constant {literal}")
        return self.op(text, shape, True)

    def fill(self, _: Value) -> Value:
        shape = self.shape()
        return self.op(f"linalg.fill ins(%f : f32) {self.outs(shape)} -> {self.type(shape)}", shape,
                       True)

    def broadcast(self, x: Value) -> Value:
        if x.foldable or len(x.shape) > 3:
            return self.transpose(x)
        old = self.type(x.shape)
        if self.dialect == "vector":
            shape = (3, 3)[self.random.randint(0, 1):] + tuple(
                3 if extent == 1 and self.random.random() < 0.5 else extent for extent in x.shape)
            return self.op(f"vector.broadcast {x.name} : {old} to {self.type(shape)}", shape, True)
        axis = self.random.randint(0, len(x.shape))
        shape = x.shape[:axis] + (3,) + x.shape[axis:]
        return self.op(f"linalg.broadcast ins({x.name} : {old}) {self.outs(shape)} "
                       f"dimensions = [{axis}]", shape, True)

    def shape_cast(self, x: Value) -> Value:
        if x.foldable or len(x.shape) == 5:
            return self.transpose(x)
        shape = (1, prod(x.shape), 1, 1, 1)
        return self.op(f"vector.shape_cast {x.name} : {self.type(x.shape)} to {self.type(shape)}",
                       shape, True)

    def text(self) -> str:
        own = {"tosa": [], "vector": [self.broadcast, self.shape_cast],
               "linalg": [self.broadcast, self.fill]}[self.dialect]
        makers = [self.transpose] * 8 + [self.add] * 3 + [self.constant] + own
        self.values.append(self.argument(self.shape()))
        for _ in range(self.random.randint(3, 24)):
            recent = self.values[-self.random.choice([1, 1, 3, 8]):]
            self.values.append(self.random.choice(makers)(self.random.choice(recent)))
        results = [value for value in self.values[1:-1] if self.random.random() < 0.2]
        results.append(self.values[-1])
        types = ", ".join(self.type(value.shape) for value in results)
        return (f"func.func @main({', '.join(self.arguments)}, %f: f32) -> ({types}) {{\n"
                f"{''.join(self.lines)}"
                f"  return {', '.join(value.name for value in results)} : {types}\n}}\n")


def modules(dialect: str, count: int) -> list[str]:
    return [Function(dialect, seed).text() for seed in range(count)]
