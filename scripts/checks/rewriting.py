"""Under default, sink and hoist, every input ends, is still accepted, and computes the same."""

from collections import Counter
from dataclasses import dataclass

from support import corpus, oracles, program
from support.corpus import Input
from support.report import Report

SETS = ("default", "sink", "hoist")


@dataclass(frozen=True)
class Rewritten:
    source: Input
    patterns: str
    text: str

    def name(self) -> str:
        return f"{self.source.name} under {self.patterns}"


def rewrite_all(report: Report, inputs: list[Input]) -> list[Rewritten]:
    """Each result that differs from its input and from the results of earlier sets."""
    changed: dict[tuple[str, str], Rewritten] = {}
    for patterns in SETS:
        results = program.in_parallel(lambda each: program.opt(each.text, patterns), inputs)
        report.tally(f"inputs reach a fixed point under {patterns}", len(inputs),
                     [f"{each.name}: {result.complaint()}"
                      for each, result in zip(inputs, results) if result.status])
        for each, result in zip(inputs, results):
            if result.status == 0 and result.out != each.text:
                changed.setdefault((each.text, result.out), Rewritten(each, patterns, result.out))
    return list(changed.values())


def check_accepted(report: Report, parser: oracles.Oracle,
                   changed: list[Rewritten]) -> list[Rewritten]:
    before = parser.parse([each.source.text for each in changed])
    accepted = [each for each, answer in zip(changed, before) if not answer.refusal]
    after = parser.parse([each.text for each in accepted])
    report.tally(f"changed results are still accepted by {parser.name}", len(accepted),
                 [f"{each.name()}: {answer.refusal}"
                  for each, answer in zip(accepted, after) if answer.refusal])
    return accepted


def check_values(report: Report, changed: list[Rewritten]) -> None:
    verdicts = oracles.JAXLIB.same([(each.source.text, each.text) for each in changed])
    kinds = Counter(verdict.split()[0].rstrip(":") for verdict in verdicts)
    report.tally(f"that XLA can run compute the same; it cannot run {kinds['skipped']}",
                 len(changed) - kinds["skipped"],
                 [f"{each.name()}: {verdict}" for each, verdict in zip(changed, verdicts)
                  if not verdict.startswith(("ok", "skipped"))])


def main() -> None:
    report = Report()
    changed = rewrite_all(report, corpus.inputs())
    for parser in filter(report.has, oracles.PARSERS):
        accepted = check_accepted(report, parser, changed)
        if parser is oracles.JAXLIB:
            check_values(report, [each for each in accepted if "hlo." in each.source.text])
    report.finish()


main()
