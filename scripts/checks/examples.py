"""The real parsers accept each pattern's example, before and after, and XLA finds them equal."""

import re
from textwrap import dedent

from support import oracles, program
from support.report import Report


def example(name: str) -> tuple[str, str]:
    page = program.permscope("patterns", name).out
    before, after = re.split(r"^(?:example|after).*:\n", page, flags=re.M)[1:]
    return dedent(before), dedent(after)


def refusals(oracle: oracles.Oracle, examples: dict[str, tuple[str, str]]) -> list[str]:
    answers = oracle.parse([text for pair in examples.values() for text in pair])
    return [f"{name}: {before.refusal or after.refusal}"
            for name, before, after in zip(examples, answers[::2], answers[1::2])
            if before.refusal or after.refusal]


def main() -> None:
    report = Report()
    names = re.findall(r"^\w+\.[\w-]+", program.permscope("patterns").out, re.M)
    examples = dict(zip(names, program.in_parallel(example, names)))
    stablehlo = {name: pair for name, pair in examples.items() if "stablehlo." in pair[0]}
    others = {name: pair for name, pair in examples.items() if name not in stablehlo}
    if report.has(oracles.MLIR_22):
        report.tally("TOSA, vector and linalg examples verify before and after", len(others),
                     refusals(oracles.MLIR_22, others))
    if report.has(oracles.JAXLIB):
        verdicts = oracles.JAXLIB.same(list(stablehlo.values()))
        report.tally("StableHLO examples verify, and XLA finds no difference", len(stablehlo),
                     [f"{name}: {verdict}" for name, verdict in zip(stablehlo, verdicts)
                      if not verdict.startswith(("ok", "skipped"))])
        for name, verdict in zip(stablehlo, verdicts):
            if verdict.startswith("skipped"):
                report.note(f"{name}: {verdict}")
    report.finish()


main()
