"""On Enzyme-JAX's transpose tests, some set or pattern does as well as their CHECK lines."""

import re
from pathlib import Path

from support import corpus, program
from support.report import Report

SETS = ("default", "sink", "hoist", "canonicalize")
PLAIN_DIALECTS = {"stablehlo", "func", "builtin"}
KNOWN = {
    "autobatching--slicetransposebatch.mlir":
        "upstream keeps the one transpose, spelt as a broadcast_in_dim",
    "lit_tests--einsumtranspose.mlir":
        "its einsum is not valid: the label b has the extents 3 and 4",
}


def uses_only_stablehlo(text: str) -> bool:
    names = re.findall(r'^\s*(?:%[^=]*=\s*)?"?(\w+)\.\w+', corpus.without_comment_lines(text), re.M)
    return set(names) <= PLAIN_DIALECTS


def expected_transposes(text: str) -> int | None:
    """Under the first prefix that the file checks; None if it checks none."""
    prefixes = re.findall(r"check-prefix(?:es)?=([\w-]+)", text)
    for prefix in ["CHECK", *prefixes]:
        lines = re.findall(rf"//\s*{prefix}(?:-NEXT|-DAG|-SAME|-LABEL)?\s*:(.*)", text)
        if lines:
            return sum("stablehlo.transpose" in line for line in lines)
    return None


def left_by(text: str, patterns: str) -> int:
    result = program.opt(text, patterns, "--split-input-file")
    left = corpus.without_comment_lines(text if result.status else result.out)
    return left.count("stablehlo.transpose")


def shortfall(path: Path, singles: list[str]) -> str:
    text = corpus.read(path)
    expected = expected_transposes(text) or 0
    best = left_by(text, "none")
    for patterns in [*SETS, *singles]:
        if best > expected:
            best = min(best, left_by(text, patterns))
    return f"{path.name}: {best} left, against {expected}" if best > expected else ""


def main() -> None:
    report = Report()
    listing = program.permscope("patterns").out
    singles = sorted(set(re.findall(r"^(?:stablehlo|any)\.[\w-]+", listing, re.M)))
    paths = [path for path in corpus.files("enzyme-jax/*transpose*.mlir")
             if uses_only_stablehlo(corpus.read(path))
             and expected_transposes(corpus.read(path)) is not None]
    shortfalls = program.in_parallel(lambda path: shortfall(path, singles), paths)
    report.tally("Enzyme-JAX transpose tests end with no more transposes than they check for",
                 len(paths), [each for each in shortfalls if each], KNOWN)
    report.finish()


main()
