"""`transposes`, `repeat` and `axis` answer for real models what they are meant to."""

import re

from support import corpus, program
from support.report import Report

PAGE_LINES = 40
ROW = re.compile(r"^ *(\d+)  .*\n +\S+: up", re.MULTILINE)


def model(name: str) -> str:
    return corpus.read(corpus.files(name)[0])


def listing_fault(text: str) -> str:
    """Every transpose is in one row, and finding the blockers leaves the module as it was."""
    result = program.batch(text, "transposes", "print")
    if result.status:
        return result.complaint()
    listing = result.out.removesuffix(program.batch(text, "print").out)
    if listing == result.out:
        return "the module changed"
    total, rows = int(listing.split()[0]), sum(map(int, ROW.findall(listing)))
    return "" if rows == total else f"its rows hold {rows} of {total}"


def check_listings(report: Report) -> None:
    paths = [*corpus.files("models/*.mlir"), *corpus.files("buddy-mlir/*.mlir"),
             *corpus.files("tt-mlir/models--*.mlir"), *corpus.files("iree/*.mlir")]
    faults = program.in_parallel(lambda path: listing_fault(corpus.read(path)), paths)
    report.tally("models list each transpose once", len(paths),
                 [f"{path.name}: {fault}" for path, fault in zip(paths, faults) if fault])


def check_llama(report: Report) -> None:
    lines = program.batch(model("buddy-mlir/BuddyLlama--*"), "transposes").out.splitlines()
    report.expect(f"Llama's 385 transposes take {len(lines)} lines, and the costliest is a weight",
                  lines[0].startswith("385 transposes") and len(lines) <= PAGE_LINES
                  and "up, an argument" in lines[3], "\n".join(lines[:4]))


def check_mobilebert(report: Report) -> None:
    text = model("iree/2023-mobilebert.mlir")
    result = program.batch(text, "repeat stablehlo.dot-operand %1156", "expect transposes 26",
                           "expect equal", "undo", "print")
    report.expect("one step takes 72 alike transposes out of MobileBERT, and one undo restores it",
                  result.status == 0 and result.out.endswith(program.batch(text, "print").out),
                  result.complaint())


def check_resnets(report: Report) -> None:
    for name in ("models/resnet18-nchw.mlir", "buddy-mlir/DLModel--ResNet-18.mlir"):
        result = program.batch(model(name), "axis %arg0 1")
        ending = result.out.splitlines()[-1:]
        report.expect(f"the channels of {name} end in its first convolution",
                      any(re.search(r"conv.* the input features", line) for line in ending),
                      result.out or result.complaint())


def main() -> None:
    report = Report()
    check_listings(report)
    check_llama(report)
    check_mobilebert(report)
    check_resnets(report)
    report.finish()


main()
