"""Each named op of linalg means what mlir-opt expands it to, and each view of a memref too."""

import re
from pathlib import Path

from support import oracles, program
from support.report import Report

RULES = Path(__file__).resolve().parents[2] / "share" / "rules" / "linalg.rules"
STRIDES, DILATIONS = (2, 1, 3), (1, 3, 2)
STRIDED = "memref<3x4x2xf32, strided<[4, 1, 12]>>"
TURNED = f"%t = memref.transpose %x (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to {STRIDED}\n"
VIEWS = {
    "transpose": (TURNED + f"%v = memref.cast %t : {STRIDED} to ", STRIDED, "3x4x2"),
    "subview": (TURNED + f"%v = memref.subview %t[1, 0, 1] [2, 2, 1] [1, 2, 1] : {STRIDED} to ",
                "memref<2x2xf32, strided<[4, 2], offset: 16>>", "2x2"),
    "collapse_shape": (TURNED + f"%v = memref.collapse_shape %t [[0, 1], [2]] : {STRIDED} into ",
                       "memref<12x2xf32, strided<[1, 12]>>", "12x2"),
    "expand_shape": (TURNED + "%v = memref.expand_shape %t [[0], [1, 2], [3]] "
                     f"output_shape [3, 2, 2, 2] : {STRIDED} into ",
                     "memref<3x2x2x2xf32, strided<[4, 2, 1, 12]>>", "3x2x2x2"),
}


def tensor(term: str, element: str, windows: list[str]) -> str:
    def extent(axis: str) -> int:
        if axis not in windows:
            return 2 if len(axis) == 1 else 3
        return STRIDES[windows.index(axis)] + DILATIONS[windows.index(axis)] + 1
    return f"tensor<{''.join(f'{extent(axis)}x' for axis in term.split())}{element}>"


def named_op(name: str, description: str, cast: str = "") -> str:
    """On integers, whose widening tells signed from unsigned."""
    terms = re.split(",|->", description.split('"')[1])
    windows = re.findall(r"\w\+\w", terms[0]) if "strides" in description else []
    types = [tensor(term, element, windows) for term, element in zip(terms, ("i8", "i8", "i32"))]
    inputs = types[:2] + ["i32", "i32"] * ("operands = 5" in description)
    lists = [f"{key} = dense<{list(values[:len(windows)])}> : tensor<{len(windows)}xi64>"
             for key, values in (("strides", STRIDES), ("dilations", DILATIONS)) if windows]
    arguments = ", ".join(f"%a{index}: {each}" for index, each in enumerate(inputs))
    return (f"func.func @{name}{'_unsigned' * bool(cast)}({arguments}, %sum: {types[2]}) "
            f"-> {types[2]} {{\n%r = linalg.{name} {{{', '.join(lists) or cast}}} "
            f"ins({', '.join(f'%a{index}' for index in range(len(inputs)))} : {', '.join(inputs)}) "
            f"outs(%sum : {types[2]}) -> {types[2]}\nreturn %r : {types[2]}\n}}\n")


def named_ops(retired: bool) -> list[str]:
    texts: list[str] = []
    for name, description in re.findall(r"^op linalg\.(\w+) is named_\w+\n((?: .*\n)+)",
                                        RULES.read_text(), re.MULTILINE):
        if "formula" in description and ("retired" in description) == retired:
            texts.append(named_op(name, description))
            if "cast = " in description:
                texts.append(named_op(name, description, "cast = #linalg.type_fn<cast_unsigned>"))
    return texts


def view(name: str) -> str:
    """It reads through the view, and then writes through it."""
    ops, viewed, shape = VIEWS[name]
    plain = f"memref<{shape}xf32>"
    return (f"func.func @{name}(%x: memref<2x3x4xf32>, %old: {plain}, %new: {plain}) {{\n"
            f"{ops}{viewed}\nmemref.copy %v, %old : {viewed} to {plain}\n"
            f"memref.copy %new, %v : {plain} to {viewed}\nreturn\n}}\n")


def judge(report: Report, claim: str, oracle: oracles.MlirOpt, texts: list[str],
          *passes: str) -> None:
    if not report.has(oracle):
        return
    before = program.scratch() / "named.mlir"
    before.write_text("".join(texts))
    expanded = oracle.run(["".join(texts)], *passes)[0]
    result = program.permscope("compare", before, "-", text=expanded.text)
    verdicts = dict(re.findall(r"^@(\w+): (.*)", result.out, re.MULTILINE))
    names = re.findall(r"func\.func @(\w+)", "".join(texts))
    report.tally(claim, len(texts), [f"{name}: {verdicts.get(name, expanded.refusal)}"
                                     for name in names
                                     if not verdicts.get(name, "").startswith("equal")])


def main() -> None:
    report = Report()
    generalize = "--linalg-generalize-named-ops"
    judge(report, "named ops equal their linalg.generic", oracles.MLIR_22, named_ops(False),
          generalize)
    judge(report, "that LLVM 21 retired equal theirs", oracles.MlirOpt(19), named_ops(True),
          generalize)
    judge(report, "views equal their reinterpret_cast", oracles.MLIR_22, list(map(view, VIEWS)),
          "--expand-strided-metadata")
    report.finish()


main()
