"""Wherever another project's test removes transposes, `best` leaves no more than it checks for."""

import re
from dataclasses import dataclass
from pathlib import Path

from support import corpus, program
from support.report import Report

FOLDERS = ("iree-2026", "tt-mlir", "onnx-mlir", "llvm")
TRANSPOSE = re.compile(
    r"\b(?:(?:linalg|vector|memref|ttir)\.transpose|ttir\.permute|onnx\.Transpose)\b")
FUNCTION = re.compile(r"^\s*(?:func|util)\.func\b[^@]*@([\w.$-]+)")
DIRECTIVE = re.compile(
    r"//\s*([A-Z][A-Z0-9_-]*?)(-NEXT|-DAG|-SAME|-LABEL|-NOT|-COUNT-\d+)?\s*:(.*)")
# These lower or unroll whatever they meet, so a transpose that is gone was not optimised away.
LOWERING = re.compile(r"--EmitMLIR|transform-interpreter|unrolling")
KNOWN = {
    "EraseInverseOps--no_tms_between_convs.mlir@main":
        "its CHECK lines stop short of the two permutes at the ends, which upstream keeps too",
    "test--propagate_linalg_transpose.mlir@do_not_propagate_to_conv":
        "under a flag, upstream gives up the named convolution for a linalg.generic",
}


@dataclass(frozen=True)
class Function:
    name: str
    first: int
    last: int
    transposes: int


@dataclass(frozen=True)
class Test:
    """An input, and for each of its functions that loses transposes, how many upstream leaves."""

    file: str
    text: str
    allowed: dict[str, int]


def functions_in(text: str) -> list[Function]:
    found: list[Function] = []
    name, first, depth, transposes = "", 0, 0, 0
    for number, line in enumerate(text.splitlines()):
        code = line.partition("//")[0]
        if start := FUNCTION.match(code):
            name, first, depth, transposes = start[1], number, 0, 0
        transposes += len(TRANSPOSE.findall(code))
        depth += code.count("{") - code.count("}")
        if name and depth <= 0 and code.rstrip().endswith("}"):
            found.append(Function(name, first, number, transposes))
            name = ""
    return found


def checked_counts(text: str, prefix: str) -> dict[str, int]:
    """A line is about the function that it names or lies in, else that of the line before."""
    functions = functions_in(text)
    counts: dict[str, int] = {}
    owner = ""
    for number, line in enumerate(text.splitlines()):
        directive = DIRECTIVE.search(line)
        if not directive or directive[1] != prefix:
            continue
        words = re.findall(r"[\w.$-]+", directive[3])
        owner = next((each.name for each in functions
                      if each.name in words or each.first <= number <= each.last), owner)
        if owner:
            found = 0 if directive[2] == "-NOT" else len(TRANSPOSE.findall(directive[3]))
            counts[owner] = counts.get(owner, 0) + found
    return counts


def tests_in(path: Path) -> list[Test]:
    runs = "\n".join(re.findall(r"RUN:.*", corpus.read(path)))
    if LOWERING.search(runs.partition("\n")[0]):
        return []
    prefixes = ["CHECK", *re.findall(r"check-prefix=([\w-]+)", runs)]
    tests: list[Test] = []
    for part in corpus.split(path):
        counts = [checked_counts(part.text, prefix) for prefix in prefixes]
        allowed: dict[str, int] = {}
        for function in functions_in(part.text):
            least = min(each.get(function.name, function.transposes) for each in counts)
            if least < function.transposes:
                allowed[function.name] = least
        if allowed:
            tests.append(Test(path.name, part.text, allowed))
    return tests


def shortfalls(test: Test) -> list[str]:
    result = program.batch(corpus.without_comment_lines(test.text), "best", "verify", "print")
    left = {each.name: each.transposes for each in functions_in(result.out)}
    if result.status:
        return [f"{test.file}@{name}: {result.complaint()}" for name in test.allowed]
    return [f"{test.file}@{name}: {left[name]} left, against {allowed}"
            for name, allowed in test.allowed.items() if left[name] > allowed]


def main() -> None:
    report = Report()
    total = 0
    missed: list[str] = []
    for folder in FOLDERS:
        tests = [test for path in corpus.files(f"{folder}/*.mlir") for test in tests_in(path)]
        own = [each for found in program.in_parallel(shortfalls, tests) for each in found]
        count = sum(len(test.allowed) for test in tests)
        report.note(f"{folder}: {count - len(own)} of {count}")
        total += count
        missed += own
    report.tally("functions end with no more transposes than upstream checks for", total, missed,
                 KNOWN)
    report.expect(f"the {len(KNOWN)} exceptions are under a tenth", 10 * len(KNOWN) < total)
    report.finish()


main()
