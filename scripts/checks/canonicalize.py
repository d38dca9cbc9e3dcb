"""The sets `canonicalize` and `contract` do to transposes what upstream does."""

import re
import sys
from collections import Counter

from support import corpus, oracles, program, random_modules
from support.report import Report

MODULES_PER_DIALECT = 400
ORDERS = {"top-down": "true", "bottom-up": "false"}
SEPARATOR = f"{corpus.SPLIT_MARKER}\n"


def transposes(text: str) -> Counter[str]:
    """Each one's permutation and types; value names are all that two printers disagree on."""
    return Counter(re.sub(r"%\w+|\s", "", line) for line in text.splitlines() if ".transpose" in line)


def differences(texts: list[str], order: str) -> list[str]:
    real = oracles.MLIR_22.run(texts, f"--canonicalize=top-down={ORDERS[order]}")
    ours = program.opt(SEPARATOR.join(texts), "canonicalize", "--order", order, "--split-input-file")
    if ours.status:
        return [ours.complaint()] * len(texts)
    return [f"module {index}: {answer.refusal or transposes(answer.text)} against {transposes(text)}"
            for index, (answer, text) in enumerate(zip(real, ours.out.split(SEPARATOR)))
            if answer.refusal or transposes(answer.text) != transposes(text)]


def check_canonicalize(report: Report) -> None:
    big_module = corpus.folder() / "tools" / "big-module"
    big = [program.run([sys.executable, big_module, dialect, "20000"]).out
           for dialect in ("tosa", "vector")]
    for order in ORDERS:
        for dialect in ("tosa", "vector", "linalg"):
            texts = random_modules.modules(dialect, MODULES_PER_DIALECT)
            report.tally(f"random {dialect} modules keep upstream's transposes, {order}", len(texts),
                         differences(texts, order))
        report.tally(f"big modules keep upstream's transposes, {order}", len(big),
                     differences(big, order))


def ops_by_function(text: str) -> dict[str, list[str]]:
    """Without value names, and in no order."""
    parts = re.split(r"func\.func @(\w+)", text)
    return {name: sorted(re.sub(r"%\w+", "%", line.strip()) for line in body.splitlines()
                         if " = " in line)
            for name, body in zip(parts[1::2], parts[2::2])}


def check_contract(report: Report) -> None:
    texts = [each.text for each in corpus.inputs("llvm/Vector--vector-reduce-to-contract.mlir")]
    plain = "--mlir-print-local-scope"
    real = oracles.MLIR_22.run(texts, "--test-vector-reduction-to-contract-patterns", plain)
    ours = oracles.MLIR_22.run([program.opt(text, "contract").out for text in texts], plain)
    expected = ops_by_function("".join(answer.text for answer in real))
    found = ops_by_function("".join(answer.text for answer in ours))
    report.tally("functions of upstream's contraction test end with the same ops", len(expected),
                 [name for name, ops in expected.items() if found.get(name) != ops])


def main() -> None:
    report = Report()
    if report.has(oracles.MLIR_22):
        check_canonicalize(report)
        check_contract(report)
    report.finish()


main()
