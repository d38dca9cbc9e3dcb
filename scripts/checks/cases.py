"""The founding cases and the pitfalls give their known answers."""

import re
import struct
from dataclasses import dataclass

from support import corpus, program
from support.report import Report


@dataclass(frozen=True)
class Case:
    """Commands to run on a file, and what their output and the final module then hold."""

    file: str
    commands: tuple[str, ...]
    shows: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    status: int = 0


def left(count: int) -> str:
    return f"expect transposes {count}"


BOTTOM_UP = "set order bottom-up"
EAGER = ("disable tosa.to-reshape", "enable tosa.to-reshape-eager")
COMPOSE_ONLY = "use vector.compose,vector.identity"
ONE_CONVOLUTION = "convolution(%arg0, %arg1) dim_numbers = [b, f, 1, 0]x[o, i, 1, 0]->[0, 1, f, b]"

FOUNDING = [
    *(case for file in ("conv", "conv-fragment") for case in (
        Case(file, ("run", left(0)), (ONE_CONVOLUTION,)),
        Case(file, ("preview stablehlo.conv-operand %2", left(2)),
             ("[0, 1, f, b] -> [b, f, 1, 0]", "[0, 1, i, o] -> [o, i, 1, 0]")),
        Case(file, ("use stablehlo.conv-sink,stablehlo.conv-hoist", "run"),
             ("cycle", "stablehlo.conv-sink", "stablehlo.conv-hoist"), status=1))),
    Case("fold-iota", ("why stablehlo.fold-iota %0",), ("fold-limit", "65536")),
    Case("tosa-prefer-compose", ("run", left(1)), ("[3, 2, 1, 0]",), ("reshape",)),
    Case("tosa-prefer-compose", (BOTTOM_UP, "run", left(1)), ("[3, 2, 1, 0]",), ("reshape",)),
    Case("tosa-prefer-compose", (*EAGER, "run", left(1)), ('"tosa.reshape"',)),
    Case("vector-2d-sequence", ("run", left(0)), ("addf %arg, %arg",)),
    Case("vector-3d-sequence", (COMPOSE_ONLY, "run", left(3))),
    Case("vector-3d-sequence", (COMPOSE_ONLY, BOTTOM_UP, "run", left(2))),
    Case("contract-result", ("run", left(0)), ("(d0, d2, d1)>\n", "%lhs, %rhs, %acc :")),
]

PITFALLS = [
    Case("best-into-loop", ("best", "stats", "expect equal"), ("transposed bytes: 512\n",)),
    Case("generic-is-transpose", (left(2), "best", left(2), "stats"),
         ("transposed bytes: 1024\n",)),
    Case("compose-order", ("run", left(1)), ("transpose %x {perms = array<i32: 2, 1, 0>}",)),
    Case("const-fold-blowup", ("run", left(1))),
    Case("const-fold-blowup", ("preview tosa.fold-shared-constant %t",),
         ("[[[10, 14], [11, 15]], [[12, 16], [13, 17]]]", "32 B -> 64 B")),
    Case("dense-resource", ("run", left(1)),
         ("[[[1, 5], [2, 6]], [[3, 7], [4, 8]]]", "%b = tosa.transpose %e")),
    Case("dynamic-to-reshape", ("use stablehlo.to-reshape*", "run", left(1))),
    Case("fill-vector-element", ("verify",), lacks=("warning",)),
    Case("linalg-memref-identity", ("use all", "run", left(1))),
    Case("mask-transpose", ("run", left(0)), ("constant_mask [2, 3, 1]", "create_mask %j, %k, %i")),
    Case("masked-contract", ("run", left(0)),
         ("vector.mask %on {\n    vector.contract {indexing_maps = "
          "[affine_map<(b, m, n, k) -> (k, b, m)>", "into vector<2x2x2xi32>\n  } :")),
    Case("multi-use-elementwise", ("expect no-match stablehlo.hoist-elementwise %out",
                                   "use sink", "run", left(1)), ("negate %x",), ("negate %in",)),
    Case("order-reshape-vs-compose", ("run", left(1)), ("%x, dims = [2, 1, 0]",), ("reshape",)),
    Case("push-pull-cycle", ("use sink", "run", left(1)),
         ("concatenate %p, %q, dim = 1", "dims = [1, 2, 0]")),
    Case("push-pull-cycle", ("use stablehlo.sink-concat,stablehlo.hoist-concat", "run"),
         ("cycle", "stablehlo.sink-concat", "stablehlo.hoist-concat"), status=1),
    Case("quant-per-axis", ("apply tosa.compose %b", left(1)),
         ("%w {perms = array<i32: 0, 3, 2, 1>} : (tensor<2x2x2x2x!q>) -> tensor<2x2x2x2x!q>",)),
    Case("quant-per-axis", ("run", left(0)),
         ("[[[[0, 4], [2, 6]], [[1, 5], [3, 7]]], [[[8, 12], [10, 14]], [[9, 13], [11, 15]]]]",
          ": () -> tensor<2x2x2x2x!q>")),
    Case("reduce-order", ("use all", "expect no-match stablehlo.merge-reduce %r", "best", left(1))),
    Case("sharding", ("use sink", "run", left(2)),
         ('tanh %x {mhlo.sharding = "{devices=[1,4]<=[4]}"}', '<@mesh, [{}, {"x"}]>')),
    Case("sink-quant-per-axis", ("use sink", "run", "best", left(1)), ("tosa.cast %t",)),
    Case("subbyte-const", ("run", left(0)),
         ("[[[true, false], [true, false]], [[false, true], [false, false]]]",
          "[[-8, 1, 4], [7, 2, 5], [-1, 3, 6]]")),
    Case("transpose-of-broadcast", ("run", left(0)), ("broadcast_in_dim %x, dims = [2, 0]",)),
    Case("unranked-identity", ("use all", "run", left(1)), ("return %t",)),
]


def fault(folder: str, case: Case) -> str:
    """The comment at the top of a file spells its answer, so it is left out."""
    text = corpus.without_comment_lines(corpus.read(corpus.case(f"{folder}/{case.file}")))
    result = program.batch(text, *case.commands, "verify", "print")
    wrong = [f"lacks {part!r}" for part in case.shows if part not in result.out + result.err]
    wrong += [f"holds {part!r}" for part in case.lacks if part in result.out]
    wrong += [result.complaint()] if result.status != case.status else []
    return f"{case.file}, {'; '.join(case.commands)}: {', '.join(wrong)}" if wrong else ""


def check_cases(report: Report, folder: str, cases: list[Case]) -> None:
    report.tally(f"answers in {folder}/ are right", len(cases),
                 list(filter(None, (fault(folder, case) for case in cases))))
    present = {path.stem for path in (corpus.folder() / "cases" / folder).glob("*.mlir")}
    for name in sorted(present - {case.file for case in cases}):
        report.note(f"no answer is recorded for {name}")


def check_iota(report: Report) -> None:
    result = program.opt(corpus.read(corpus.case("founding/fold-iota")),
                         "stablehlo.fold-iota,stablehlo.fold-constant", "--fold-limit", "20000000")
    expected = struct.pack("<30i", *range(30)) * (5000 * 80)
    constants = re.findall(r'dense<"0x(\w*)"> : tensor<5000x80x30xi32>', result.out)
    report.expect("fold-iota ends as one constant with the right 12 million values",
                  list(map(bytes.fromhex, constants)) == [expected]
                  and result.out.count("stablehlo.") == 1, result.complaint())


def check_resnet(report: Report) -> None:
    text = corpus.read(corpus.files("models/resnet18-nchw.mlir")[0])
    result = program.batch(text, "stats", "run", "stats")
    counts = list(map(int, re.findall(r"^transposes: (\d+)", result.out, re.MULTILINE)))
    report.expect(f"ResNet-18 goes from 78 transposes to at most 2: {counts}",
                  len(counts) == 2 and counts[0] == 78 and counts[1] <= 2)


def main() -> None:
    report = Report()
    check_cases(report, "founding", FOUNDING)
    check_iota(report)
    check_resnet(report)
    check_cases(report, "pitfalls", PITFALLS)
    report.finish()


main()
