"""The given rule files get their verdicts, and the built-in patterns hold and do not cycle."""

import json
import re
from pathlib import Path
from typing import Any

from support import corpus, oracles, program
from support.report import Report

TWINS = {
    "my.compose": "*.compose",
    "my.sink-concat": "stablehlo.sink-concat",
    "my.hoist-reverse": "stablehlo.hoist-reverse",
    "my.conv-result": "stablehlo.conv-result",
    "my.contract-result": "vector.contract-result",
}


def rule_file(name: str) -> Path:
    return corpus.folder() / "cases" / "rules" / f"{name}.rules"


def answers(*arguments: str | Path) -> list[dict[str, Any]]:
    return list(map(json.loads, program.permscope("rules", *arguments, "--json").out.splitlines()))


def examples() -> dict[str, str]:
    listed = program.permscope("patterns", ",".join(TWINS.values())).out.splitlines()
    pages = {name: program.permscope("patterns", name).out
             for name in (line.split()[0] for line in listed)}
    return {name: page.split("example, before:\n")[1].split("\nafter")[0]
            for name, page in pages.items()}


def twin_fault(name: str, text: str) -> str:
    written = program.opt(text, ",".join(TWINS), "--rules", str(rule_file("right")))
    built_in = program.opt(text, ",".join(TWINS.values()))
    if written.status or built_in.status:
        return f"{name}: {(written if written.status else built_in).complaint()}"
    return "" if written.out == built_in.out else f"{name}: the modules differ"


def check_right_rules(report: Report) -> None:
    folder = program.scratch() / "right"
    verdicts = answers("check", rule_file("right"), "-o", folder)
    report.tally("right rules hold", len(verdicts),
                 [each["rule"] for each in verdicts if each["verdict"] != "holds"])
    paths = [*(corpus.folder() / "cases" / "founding").glob("*.mlir"), *corpus.files("models/*")]
    inputs = {path.name: corpus.read(path) for path in paths} | examples()
    report.tally("modules come out of them as out of the built-in patterns", len(inputs),
                 list(filter(None, map(twin_fault, inputs, inputs.values()))))
    tests = sorted(folder.glob("*.mlir"))
    report.tally("of their lit tests pass", len(tests), list(filter(None, map(lit_fault, tests))))


def lit_fault(path: Path) -> str:
    steps = "".join(re.findall(r"^// STEP: (.*\n)", path.read_text(), re.MULTILINE))
    printed = program.permscope("batch", path, text=steps).out
    result = program.run(["FileCheck-22", path, "--match-full-lines"], printed)
    return f"{path.name}: {result.complaint()}" if result.status else ""


def counterexample_fault(answer: dict[str, Any], xla: str) -> str:
    name, module = answer["rule"], answer["counterexample"]
    if not re.search(r"%x: tensor<(\d+x){3}f32>", module):
        return f"{name}: its rank is not 3"
    result = program.opt(module, name, "--rules", str(rule_file("wrong")), "--check")
    if result.status != 1 or f"{name} %r: different" not in result.err:
        return f"{name}: opt --check gives {result.complaint()}"
    return "" if xla.startswith("DIFFERENT") else f"{name}: XLA says {xla}"


def check_wrong_rules(report: Report) -> None:
    verdicts = answers("check", rule_file("wrong"))
    wrong = [each for each in verdicts if each["rewritten"]]
    report.tally("wrong rules are found wrong", len(verdicts),
                 [each["rule"] for each in verdicts if each not in wrong])
    if report.has(oracles.JAXLIB):
        xla = oracles.JAXLIB.same([(each["counterexample"], each["rewritten"]) for each in wrong])
        report.tally("counterexamples have rank 3, and differ under opt --check and XLA",
                     len(wrong), list(filter(None, map(counterexample_fault, wrong, xla))))


def check_built_in_patterns(report: Report) -> None:
    verdicts = answers("check")
    report.tally("built-in patterns hold", len(verdicts),
                 [f"{each['rule']}: {each['detail']}" for each in verdicts
                  if each["verdict"] != "holds"])


def cycles(*arguments: str | Path) -> list[list[str]]:
    (answer,) = answers("conflicts", "--cycles", *arguments)
    return [each["patterns"] for each in answer["conflicts"]]


def check_conflicts(report: Report) -> None:
    report.expect("the cycle in cycle.rules is found",
                  cycles(rule_file("cycle")) == [["my.sink-negate", "my.hoist-negate"]])
    sets = ["default", "sink", "hoist"]
    found = program.in_parallel(lambda name: cycles("--patterns", name), sets)
    report.tally("sets have no cycle", len(sets),
                 [f"{name}: {groups}" for name, groups in zip(sets, found) if groups])


def main() -> None:
    report = Report()
    check_right_rules(report)
    check_wrong_rules(report)
    check_built_in_patterns(report)
    check_conflicts(report)
    report.finish()


main()
