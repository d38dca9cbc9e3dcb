"""`debug` steps the real mlir-opt: it names the right patterns, and ends where the tool does."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from support import corpus, oracles, program
from support.report import Report

ROOT = Path(__file__).resolve().parents[2]
MLIR_19 = oracles.MlirOpt(19)
CANONICALIZE = ["mlir-opt-22", "--canonicalize"]
MASK_FAULT = "ElideUnitDimsInMultiDimReduction"
LOWERING = ("--pass-pipeline=builtin.module(canonicalize,"
            "func.func(tosa-to-linalg-named,tosa-to-linalg),canonicalize)")
TWO_FUNCTIONS = """\
func.func @first(%x: tensor<3x3x3xf32>) -> tensor<3x3x3xf32> {
  %a = tosa.transpose %x {perms = array<i32: 1, 2, 0>} : (tensor<3x3x3xf32>) -> tensor<3x3x3xf32>
  %b = tosa.transpose %a {perms = array<i32: 1, 0, 2>} : (tensor<3x3x3xf32>) -> tensor<3x3x3xf32>
  %sum = tosa.add %b, %x : (tensor<3x3x3xf32>, tensor<3x3x3xf32>) -> tensor<3x3x3xf32>
  return %sum : tensor<3x3x3xf32>
}
func.func @second(%x: tensor<3xf32>) -> tensor<3xf32> {
  %size = tosa.abs %x : (tensor<3xf32>) -> tensor<3xf32>
  return %size : tensor<3xf32>
}
"""
EVERY_NTH_INPUT = 30


class Debugged:
    def __init__(self, text: str, command: list[str]) -> None:
        self.text, self.command = text, command
        last = program.scratch() / f"last-{id(self)}.mlir"
        self.result = program.permscope("debug", "--json", "-o", last, "-", "--", *command,
                                        text=text)
        self.last = last.read_text() if last.exists() else ""
        self.found: dict[str, Any] = json.loads(self.result.out or "{}")
        self.rewrites = [(each["pattern"], each["op"]) for each in self.found.get("rewrites", [])]

    def blames(self, pattern: str, op: str) -> bool:
        first = self.found.get("first_different") or {}
        return self.result.status == 1 and (first.get("pattern"), first.get("op")) == (pattern, op)

    def ends(self, kind: str, pass_name: str) -> bool:
        end = self.found.get("end", {})
        return self.result.status == 1 and (end.get("kind"), end.get("pass")) == (kind, pass_name)

    def ends_as_the_tool_does(self) -> bool:
        own = program.run(self.command, self.text).out
        return bool(own) and program.run(self.command[:1], self.last).out == own


def case(name: str) -> str:
    return corpus.read(corpus.case(name))


def is_running(word: str) -> bool:
    def has_word(process: Path) -> bool:
        try:
            return word.encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return any(map(has_word, Path("/proc").glob("[0-9]*")))


def check_cases(report: Report) -> None:
    compose = Debugged(case("compiler/compose"), CANONICALIZE)
    report.expect("compose has its three rewrites, and ends as the tool does",
                  compose.rewrites == [("ConsolidateTransposeOptimization", "%second"),
                                       ("ConsolidateTransposeOptimization", "%third"),
                                       ("TransposeIsReshape", "%unit")]
                  and compose.result.status == 0 and compose.ends_as_the_tool_does())
    for name, pattern, op, words in [("miscompile", MASK_FAULT, "%sum", MASK_FAULT),
                                     ("wrong-fold", "(fold)", "%copy", "a fold")]:
        text = case(f"compiler/{name}")
        bisected = program.batch(text, f"attach {' '.join(CANONICALIZE)}", "bisect")
        report.expect(f"debug and bisect blame {words} for {name}",
                      Debugged(text, CANONICALIZE).blames(pattern, op)
                      and f"is {words} at {op}," in bisected.out, bisected.complaint())
    crash = Debugged(case("pitfalls/subbyte-const"), ["mlir-opt-22", "--tosa-reduce-transposes"])
    report.expect("a crash is laid to its pass", crash.ends("crash", "TosaReduceTransposes"))
    mark = f"--mlir-print-elementsattrs-with-hex-if-larger={os.getpid()}"
    cycle = Debugged(case("compiler/cycle"), ["mlir-opt-22", "--test-pdl-bytecode-pass", mark])
    report.expect("a cycle of two is named, and no process is left",
                  cycle.ends("cycle", "TestPDLByteCodePass")
                  and cycle.found["end"]["cycle_length"] == 2 and not is_running(mark))
    lowered = Debugged(TWO_FUNCTIONS, ["mlir-opt-22", LOWERING])
    report.expect("nested conversions between canonicalizers are stepped to the end",
                  lowered.result.status == 0 and lowered.ends_as_the_tool_does()
                  and ("(conversion)", "@second/%size") in lowered.rewrites,
                  str(lowered.rewrites))


def check_exported_test(report: Report) -> None:
    test = program.scratch() / "fault.mlir"
    program.batch(case("compiler/miscompile"), f"attach {' '.join(CANONICALIZE)}", "reduce",
                  f"export lit {test}")
    text = test.read_text()
    line = re.findall(r"// RUN: (.*)", text)[0].replace("%s", str(test))
    ran = program.run(["sh", "-c", line.replace("FileCheck", "FileCheck-22")])
    report.expect("the reduced test runs under FileCheck, and still has the fault",
                  ran.status == 0 and "vector.transpose" not in text
                  and Debugged(text, CANONICALIZE).blames(MASK_FAULT, "%sum"), ran.complaint())


def check_corpus(report: Report) -> None:
    inputs = corpus.inputs("llvm/Linalg--canonicalize.mlir")[::EVERY_NTH_INPUT]
    inputs += corpus.inputs("llvm/Tensor--*.mlir")[::EVERY_NTH_INPUT]
    command = [*CANONICALIZE, "--linalg-generalize-named-ops"]
    accepted = [each for each in inputs if program.run(command, each.text).status == 0]
    report.tally("inputs of the corpus end as the tool does", len(accepted),
                 [f"{each.name}: it ends otherwise" for each in accepted
                  if not Debugged(each.text, command).ends_as_the_tool_does()])


def shows(output: str, shown: str) -> bool:
    """By the rule of tests/docs."""
    pieces = [piece.strip() for line in shown.splitlines() for piece in line.split("...")]
    return re.search(".*".join(map(re.escape, pieces)), output, re.S) is not None


def check_manual(report: Report) -> None:
    folder = program.scratch() / "manual"
    shutil.copytree(ROOT / "share" / "examples", folder / "share" / "examples")
    (folder / "permscope").symlink_to(os.environ["PERMSCOPE"])
    shown = [each for page in [ROOT / "README.md", *sorted(ROOT.glob("share/doc/*.md"))]
             for block in re.findall(r"^```console mlir-opt-22\n(.*?)^```", page.read_text(),
                                     re.M | re.S)
             for each in re.split(r"^\$ ", block, flags=re.M)[1:]]
    wrong: list[str] = []
    for command, _, output in (each.partition("\n") for each in shown):
        ran = program.run(["sh", "-c", 'cd "$0"; PATH=$0:$PATH; exec 2>&1; eval "$1"', folder,
                           command])
        if ran.status != int(command.partition("# exits ")[2] or 0) or not shows(ran.out, output):
            wrong.append(f"{command}: {ran.out}")
    report.tally("commands of the manual that need the tool do what they show", len(shown), wrong)


def main() -> None:
    report = Report()
    if report.has(oracles.MLIR_22):
        check_cases(report)
        check_exported_test(report)
        check_corpus(report)
        check_manual(report)
    if report.has(MLIR_19):
        old = Debugged(case("compiler/miscompile"), [MLIR_19.name, "--canonicalize",
                                                     "--convert-arith-to-llvm", "--canonicalize"])
        report.expect("mlir-opt 19 is stepped, through a conversion that it does not mark",
                      old.ends_as_the_tool_does() and ("TransposeFolder", "%b") in old.rewrites,
                      str(old.rewrites))
    if report.has(oracles.MLIR_16):
        refused = Debugged(case("compiler/miscompile"), ["mlir-opt-16", "--canonicalize"]).result
        report.expect("mlir-opt 16 is refused, with a pointer to trace",
                      refused.status == 2 and "permscope trace" in refused.err)
    report.finish()


main()
