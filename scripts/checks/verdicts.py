"""The cases that owe a verdict get it, and real passes are not blamed unless they are at fault."""

import json
import re
from collections import Counter
from pathlib import Path

from support import corpus, oracles, program, verdicts
from support.report import Report

OWED = {"equal": {0}, "different": {1}, "never equal": {1, 3}, "never different": {0, 3},
        "no pass is to blame": {0, 3}}
# Each runs on the inputs that hold its word.
MLIR_PASSES = {
    "canonicalize": "",
    "cse": "",
    "inline": "call @",
    "func.func(tosa-reduce-transposes,tosa-layerwise-constant-fold)": "tosa.",
    "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor)": "tosa.",
    "linalg-generalize-named-ops": "linalg.",
    "linalg-fuse-elementwise-ops": "linalg.generic",
    "linalg-fold-unit-extent-dims": "linalg.generic",
    "func.func(lower-vector-mask,lower-vector-multi-reduction)": "vector.m",
}
OTHER_DIALECTS = re.compile(r"\b(stablehlo|mhlo|onnx|ttir|torch)\.")
STABLEHLO_PASSES = ["stablehlo-aggressive-simplification", "stablehlo-aggressive-folder"]
VECTOR = "canonicalize on llvm/Vector--canonicalize.mlir"
SIMPLIFIER, FOLDER = (f"{name} on stablehlo/transforms--{name.replace('-', '_')}.mlir"
                      for name in STABLEHLO_PASSES)
FAULTS = {
    **{f"{VECTOR}:{line}": "drops a transfer's mask; the test's own CHECK lines keep it"
       for line in (1817, 1835, 1853)},
    **{f"{VECTOR}:{line}": "gives the source, not the accumulator, where a reduction is masked off"
       for line in (2291, 2310, 2352)},
    f"{SIMPLIFIER}:1361": "drops a result of a reduce that the kept one reads; XLA differs too",
    f"{STABLEHLO_PASSES[0]} on enzyme-jax/lit_tests--selfsubtract.mlir:1":
        "folds x - x to 0 on floats, where IEEE 754 gives a NaN for a NaN or an infinity",
    f"{FOLDER}:281": "compares signed integers as unsigned; XLA differs too",
    f"{FOLDER}:860": "converts 10 to false; the test's own CHECK lines have true",
}

Run = tuple[str, str, str]  # its name, and the text before and after


def check_cases(report: Report) -> None:
    folder = corpus.folder() / "cases" / "verdicts"
    paths = sorted([*folder.glob("*.before.mlir"), *folder.glob("*.log")])
    wrong: list[str] = []
    for path in paths:
        command, owed = corpus.read(path).splitlines()[0].removeprefix("// ").split(": ")
        after = [path.with_name(path.name.replace(".before", ".after"))]
        result = program.permscope(command, path, *(after if command == "compare" else []))
        if result.status not in OWED[owed.strip()]:
            wrong.append(f"{path.name}: owed {owed}; {result.out[:200]}{result.err[:200]}")
    report.tally("cases get the verdict that they are owed", len(paths), wrong)


def mlir_runs() -> list[Run]:
    inputs = [each for each in corpus.inputs() if not OTHER_DIALECTS.search(each.text)]
    plain = oracles.MLIR_22.run([each.text for each in inputs])
    readable = [(each, answer.text) for each, answer in zip(inputs, plain) if answer.text]
    runs: list[Run] = []
    for pipeline, word in MLIR_PASSES.items():
        chosen = [(each, text) for each, text in readable if word in text]
        answers = oracles.MLIR_22.run([each.text for each, _ in chosen],
                                      f"--pass-pipeline=builtin.module({pipeline})")
        name = pipeline.removeprefix("func.func(").split(",")[0]
        runs += [(f"{name} on {each.name}", each.text, answer.text)
                 for (each, text), answer in zip(chosen, answers)
                 if answer.text and answer.text.strip() != text.strip()]
    return runs


def stablehlo_results(name: str, texts: list[str]) -> list[str]:
    """A text on which the pass crashes has no result."""
    script = Path(__file__).with_name("support") / "jaxlib_passes.py"
    found: list[str] = []
    while len(found) < len(texts):
        result = program.run([oracles.JAXLIB.python, script, name], json.dumps(texts[len(found):]))
        found += [json.loads(line) for line in result.out.splitlines()] + [""]
    return found


def stablehlo_runs() -> list[Run]:
    inputs = [each for each in corpus.inputs() if "stablehlo." in each.text]
    return [(f"{name} on {each.name}", each.text, after) for name in STABLEHLO_PASSES
            for each, after in zip(inputs, stablehlo_results(name, [each.text for each in inputs]))
            if after]


def check_passes(report: Report) -> None:
    runs = mlir_runs() + stablehlo_runs()
    found = verdicts.compare_all([(before, after) for _, before, after in runs])
    report.tally("runs of a real pass that changed its input are not blamed", len(runs),
                 [f"{name}: {verdict.reason() or verdict.answer}"
                  for (name, _, _), verdict in zip(runs, found)
                  if verdict.answer not in ("equal", "not checked")], known=FAULTS)
    counts = Counter(verdict.answer for verdict in found)
    report.note(", ".join(f"{counts[answer]} {answer}" for answer in verdicts.ANSWERS.values()))


def main() -> None:
    report = Report()
    check_cases(report)
    if report.has(oracles.MLIR_22) and report.has(oracles.JAXLIB):
        check_passes(report)
    report.finish()


if __name__ == "__main__":
    main()
