"""What `permscope compare` says of pairs of texts."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass

from . import program

ANSWERS = {0: "equal", 1: "different", 3: "not checked"}


@dataclass(frozen=True)
class Verdict:
    answer: str  # one of ANSWERS, or how the program failed
    report: str

    def reason(self) -> str:
        """The line of the first function that has this answer, and where the sides part."""
        lines = self.report.splitlines()
        return " ".join(line.strip() for line in lines
                        if f": {self.answer}" in line or line.startswith("  they part"))[:300]


def compare(pair: tuple[str, str]) -> Verdict:
    with tempfile.NamedTemporaryFile("w", dir=program.scratch(), suffix=".mlir") as before:
        before.write(pair[0])
        before.flush()
        result = program.permscope("compare", "--patterns", "none", before.name, "-", text=pair[1])
    return Verdict(ANSWERS.get(result.status, result.complaint()), result.out)


def compare_all(pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
    return program.in_parallel(compare, pairs)
