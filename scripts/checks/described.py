"""Dialects that only rule files describe: a user's own, and TTIR on a whole model."""

import re
import shutil

from support import corpus, program
from support.report import Report

MOST_LEFT_IN_YOLO = 10


def transposes_after_best(result: program.Result) -> list[int]:
    """How many there were and are; nothing if `best` did not say."""
    found = re.search(r"(\d+) transposes?, .* -> (\d+) transpose", result.out + result.err)
    return [int(count) for count in found.groups()] if found else []


def check_declared_dialect(report: Report) -> None:
    module = corpus.folder() / "cases/rules/npu.mlir"
    rules = program.scratch() / "npu.rules"
    script = program.scratch() / "npu.script"
    shutil.copy(module.with_suffix(".rules"), rules)
    best = program.permscope("batch", module, "--rules", rules, "-e", "best", "-e", "check all",
                             "-e", f"export script {script}", "-e", "print")
    report.expect("best leaves none of the 5 transposes of npu.mlir",
                  transposes_after_best(best) == [5, 0], best.complaint())
    report.expect("its ops have the axes that its first lines give",
                  all(re.search(axes, best.out) for axes in (
                      r'softmax".*axis = 0\b', r'join".*axis = 2\b', r'sum".*axes = \[1\]')))
    report.expect("check all calls that equal, given the declarations",
                  bool(re.search(r"^equal: .* given the declaration", best.out, re.MULTILINE)))
    wrong = best.out[best.out.find("func.func"):].replace("axis = 0", "axis = 1")
    verdict = program.permscope("compare", module, "-", "--rules", rules, text=wrong)
    report.expect("a wrong axis is called different", verdict.status == 1, verdict.out)
    rules.unlink()
    replay = program.permscope("replay", script)
    report.expect("the script replays without the rule file", replay.status == 0,
                  replay.complaint())


def check_yolo(report: Report) -> None:
    text = corpus.read(corpus.folder() / "corpus/tt-mlir/models--yolo_v8.mlir")
    result = program.batch(text, "best", "check all")
    counts = transposes_after_best(result)
    report.expect(f"best leaves at most {MOST_LEFT_IN_YOLO} of YOLOv8's transposes: {counts}",
                  bool(counts) and counts[0] == 437 and counts[1] <= MOST_LEFT_IN_YOLO)
    report.expect("every step is equal", result.status == 0, result.complaint())


def main() -> None:
    report = Report()
    check_declared_dialect(report)
    check_yolo(report)
    report.finish()


main()
