"""`best` on the corpus's models, and `explore`, `reduce`, `extract` and `export lit` on its cases."""

import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from support import corpus, oracles, program
from support.report import Report

MODEL_TRANSPOSES = 50
MOST_LEFT = {"resnet18-nchw.mlir": 0, "resnet-column-major.mlir": 0, "DLModel--ResNet-18.mlir": 18}
UNITS = {"B": 0, "KiB": 10, "MiB": 20, "GiB": 30, "TiB": 40, "PiB": 50, "EiB": 60}
COST = r"(\d+) transposes?(?:, (?:at least )?([\d.]+) (\w+))?"
CONVOLUTION_CYCLE = "stablehlo.conv-sink,stablehlo.conv-hoist"


@dataclass(frozen=True)
class Run:
    before: str
    after: str
    transposes: int
    size: float
    seconds: float
    text: str


def run(text: str, *commands: str) -> Run:
    start = time.perf_counter()
    result = program.batch(text, *commands, "print")
    seconds = time.perf_counter() - start
    found = re.search(f"({COST}) -> ({COST})", result.err)
    if result.status or not found:
        raise RuntimeError(f"{commands}: {result.complaint()}")
    size = float(found[7]) * 2 ** UNITS[found[8]] if found[7] else 0
    return Run(found[1], found[5], int(found[6]), size, seconds, result.out)


def models() -> list[Path]:
    return [path for path in corpus.files()
            if path.parent.name == "models"
            or (len(corpus.split(path)) == 1 and path.parent.name in ("buddy-mlir", "iree")
                and corpus.read(path).count(".transpose") >= MODEL_TRANSPOSES)]


def check_verifies(report: Report, claim: str, pairs: dict[str, tuple[str, str]]) -> None:
    """Each parser that accepts a pair's first text must accept its second."""
    judged: set[str] = set()
    refusals: dict[str, str] = {}
    for oracle in filter(report.has, oracles.PARSERS):
        answers = oracle.parse([text for pair in pairs.values() for text in pair])
        for name, before, after in zip(pairs, answers[::2], answers[1::2]):
            if not before.refusal:
                judged.add(name)
                if after.refusal:
                    refusals[name] = f"{name}, {oracle.name}: {after.refusal}"
    if judged or not report.missing:
        report.tally(f"{claim} pass the real verifiers", len(judged), list(refusals.values()))


def check_models(report: Report) -> None:
    pairs: dict[str, tuple[str, str]] = {}
    for path in models():
        text = corpus.read(path)
        best = run(text, "best")
        pairs[f"{path.parent.name}/{path.name}"] = (text, best.text)
        report.note(f"{path.name}: {best.before} -> {best.after}, in {best.seconds:.2f} s")
        if path.name in MOST_LEFT:
            report.expect(f"at most {MOST_LEFT[path.name]} transposes stay in {path.name}",
                          best.transposes <= MOST_LEFT[path.name])
    check_verifies(report, "models after best", pairs)
    if report.has(oracles.JAXLIB):
        runnable = {name: pair for name, pair in pairs.items() if name.startswith("models/")}
        verdicts = oracles.JAXLIB.same(list(runnable.values()))
        report.tally("StableHLO models compute the same under XLA", len(runnable),
                     [f"{name}: {verdict}" for name, verdict in zip(runnable, verdicts)
                      if not verdict.startswith("ok")])


def beats(other: Run, best: Run) -> bool:
    """A transpose that a set leaves in a loop of unknown trips shows a bound, and no gain."""
    return other.size < best.size and ("at least" in best.after or "at least" not in other.after)


def beaten_by(text: str) -> list[str]:
    best = run(text, "best")
    return [name for name in ("default", "sink", "hoist")
            if beats(run(text, f"use {name}", "run"), best)]


def check_inputs(report: Report) -> None:
    inputs = [each for each in corpus.inputs()
              if ".transpose" in corpus.without_comment_lines(each.text)]
    results = program.in_parallel(lambda each: program.batch(each.text, "best", "print"), inputs)
    report.tally("inputs with a transpose get through best", len(inputs),
                 [f"{each.name}: {result.complaint()}" for each, result in zip(inputs, results)
                  if result.status not in (0, 2)])
    done = {each: result.out for each, result in zip(inputs, results) if result.status == 0}
    beaten = program.in_parallel(lambda each: beaten_by(each.text), done)
    report.tally("end no worse than under default, sink or hoist", len(done),
                 [f"{each.name}: {names}" for each, names in zip(done, beaten) if names])
    check_verifies(report, "inputs that best changed",
                   {each.name: (each.text, text) for each, text in done.items() if text != each.text})


def check_extracts(report: Report) -> None:
    pairs: dict[str, tuple[str, str]] = {}
    for path in models():
        text = corpus.read(path)
        matches = program.batch(text, "use all", "matches").out.splitlines()
        for match in matches[::len(matches) // 3 + 1]:
            address = match.split()[1]
            piece = program.batch(text, f"extract {address}", "print")
            pairs[f"{path.name} {address}"] = (text, piece.out or piece.complaint())
    check_verifies(report, "extracted functions", pairs)


def check_case(report: Report, name: str, patterns: str, expectation: str) -> None:
    result = program.batch(corpus.read(corpus.case(name)), f"use {patterns}", f"expect {expectation}")
    report.expect(f"{name} with {patterns}: {expectation}", result.status == 0, result.complaint())


def check_orders(report: Report) -> None:
    tosa, vector = "founding/tosa-prefer-compose", "founding/vector-3d-sequence"
    check_case(report, tosa, "tosa.compose,tosa.to-reshape-eager", "outcomes 2")
    check_case(report, tosa, "tosa.compose,tosa.to-reshape", "outcomes 1")
    check_case(report, vector, "vector.compose,vector.identity", "outcomes 2")
    check_case(report, vector, "vector.compose,vector.identity,any.cse", "outcomes 1")
    check_case(report, "founding/conv", CONVOLUTION_CYCLE, "cycle")
    check_case(report, "pitfalls/push-pull-cycle", "stablehlo.sink-concat,stablehlo.hoist-concat",
               "cycle")
    model = corpus.read(corpus.files("models/resnet18-nchw.mlir")[0])
    reduced = program.batch(model, f"enable {CONVOLUTION_CYCLE}", "reduce cycle", "expect cycle",
                            "print")
    ops = len(re.findall(r"^ *(?:%\S+ = |return)", reduced.out, re.MULTILINE))
    report.expect(f"reduce cycle cuts resnet18-nchw to {ops} ops", 0 < ops <= 6, reduced.complaint())


def passes_filecheck(test: Path) -> bool:
    command = re.findall(r"^// RUN: (.*)", test.read_text(), re.MULTILINE)[0].replace("%s", '"$1"')
    tools = 'permscope() { "$PERMSCOPE" "$@"; }; FileCheck() { FileCheck-22 "$@"; }'
    return program.run(["bash", "-o", "pipefail", "-c", f"{tools}; {command}", "-", test]).status == 0


def check_lit(report: Report) -> None:
    if not shutil.which("FileCheck-22"):
        report.missing.add("FileCheck-22")
        report.note("NOT CHECKED: FileCheck-22 is not installed; Debian has it in llvm-22-tools")
        return
    tests: list[Path] = []
    for path in sorted((corpus.folder() / "cases").glob("*/*.mlir")):
        for command in ("run", "best", "use all"):
            tests.append(program.scratch() / f"{path.stem}-{command.split()[0]}.mlir")
            program.permscope("batch", path, "-e", command, "-e", f"export lit {tests[-1]}")
    passed = program.in_parallel(passes_filecheck, tests)
    report.tally("exported tests pass FileCheck", len(tests),
                 [test.name for test, passes in zip(tests, passed) if not passes])
    for test in tests:
        test.write_text(re.sub(r"(// CHECK.*)\n\Z", r"\1 wrong\n", test.read_text()))
    passed = program.in_parallel(passes_filecheck, tests)
    report.tally("fail once a CHECK line is wrong", len(tests),
                 [test.name for test, passes in zip(tests, passed) if passes])


def main() -> None:
    report = Report()
    check_models(report)
    check_inputs(report)
    check_extracts(report)
    check_orders(report)
    check_lit(report)
    report.finish()


if __name__ == "__main__":
    main()
