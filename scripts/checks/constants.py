"""A folded constant has, bit for bit, the elements that mlir-opt reads from the unfolded one."""

import random
import re
from dataclasses import dataclass

from support import oracles, program
from support.report import Report

BITS = {
    "i1": 1, "i2": 2, "i4": 4, "ui4": 4, "si8": 8, "i16": 16, "ui32": 32, "i48": 48, "i64": 64,
    "i128": 128, "index": 64, "f4E2M1FN": 4, "f6E2M3FN": 6, "f6E3M2FN": 6, "f8E3M4": 8,
    "f8E4M3": 8, "f8E4M3FN": 8, "f8E4M3FNUZ": 8, "f8E4M3B11FNUZ": 8, "f8E5M2": 8, "f8E5M2FNUZ": 8,
    "f8E8M0FNU": 8, "bf16": 16, "f16": 16, "f32": 32, "f64": 64, "complex<f16>": 32,
    "complex<f32>": 64, "complex<f64>": 128, "complex<i8>": 16,
}
# MLIR prints up to 100 elements as a list, and more as hex.
EXTENTS = (4, 7)
ORACLE = oracles.MLIR_22


@dataclass(frozen=True)
class Cube:
    element: str
    extent: int
    values: tuple[int, ...]

    def transposed(self) -> "Cube":
        n = self.extent
        moved = (self.values[(i * n + j) * n + k]
                 for j in range(n) for k in range(n) for i in range(n))
        return Cube(self.element, n, tuple(moved))

    def type(self) -> str:
        return f"tensor<{f'{self.extent}x' * 3}{self.element}>"

    def digits(self) -> str:
        size = (BITS[self.element] + 7) // 8
        return b"".join(value.to_bytes(size, "little") for value in self.values).hex()

    def as_hex(self) -> str:
        if self.element != "i1":
            return f'dense<"0x{self.digits()}">'
        packed = sum(value << index for index, value in enumerate(self.values))
        return f'dense<"0x{packed.to_bytes((len(self.values) + 7) // 8, "little").hex()}">'

    def constant(self, literal: str) -> str:
        return (f'%c = "stablehlo.constant"() {{value = {literal} : {self.type()}}} '
                f": () -> {self.type()}\n")

    def module(self, literal: str) -> str:
        resources = f'{{builtin: {{w: "0x10000000{self.digits()}"}}}}'
        return (f'{self.constant(literal)}%t = "stablehlo.transpose"(%c) '
                f"{{permutation = array<i64: 1, 2, 0>}} : ({self.type()}) -> {self.type()}\n"
                f"{{-# dialect_resources: {resources} #-}}\n")


def literals(texts: list[str], hex_above: int) -> list[str]:
    """How the oracle prints the one constant of each text."""
    answers = ORACLE.run(texts, f"--mlir-print-elementsattrs-with-hex-if-larger={hex_above}")
    return ["".join(re.findall(r"dense<[^>]*>", each.text)) or each.refusal for each in answers]


def check(report: Report) -> None:
    choice = random.Random(0)
    cubes = [Cube(element, n, tuple(choice.getrandbits(bits) for _ in range(n ** 3)))
             for element, bits in BITS.items() for n in EXTENTS]
    expected = literals([each.constant(each.transposed().as_hex()) for each in cubes], 0)
    spellings = {
        "hex": [each.as_hex() for each in cubes],
        "a list": literals([each.constant(each.as_hex()) for each in cubes], -1),
        "a resource": ["dense_resource<w>"] * len(cubes),
    }
    for spelling, written in spellings.items():
        folded = program.in_parallel(lambda text: program.opt(text, "default").out,
                                     map(Cube.module, cubes, written))
        report.tally(f"constants written as {spelling} fold exactly", len(cubes),
                     [f"{cube.type()}: {found[:200]}"
                      for cube, right, found in zip(cubes, expected, literals(folded, 0))
                      if found != right or not right.startswith("dense<")])


def main() -> None:
    report = Report()
    if report.has(ORACLE):
        check(report)
    report.finish()


main()
