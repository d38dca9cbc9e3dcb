"""Every file comes back unchanged, and is read as the real parsers read it."""

import re
from collections.abc import Callable
from pathlib import Path

from support import census, corpus, oracles, program
from support.corpus import Input
from support.report import Report

TRANSPOSE = (r"\b(?:(?:stablehlo|mhlo|tosa|vector|linalg|memref|ttir)\.transpose|ttir\.permute|"
             r'onnx\.Transpose|torch\.aten\.(?:permute|transpose\.int))(?:"\s*\(|\s+(?:%|ins))')
# These count too where all they do is reorder axes, which their names do not tell.
MAY_COPY = r"linalg\.generic|broadcast_in_dim|einsum"
# How a file is saved, as a change to its text. Rewriting and saving may come in either order.
SAVINGS: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "a byte-order mark and accents": lambda text: "\ufeff// déjà vu\n" + text,
    "tabs": lambda text: re.sub(r"(?m)^ +", lambda spaces: spaces[0].replace(" ", "\t"), text),
    "no final newline": lambda text: text.rstrip("\n"),
}


def rewritten(text: str, patterns: str) -> program.Result:
    return program.opt(text, patterns, "--split-input-file")


def check_round_trip(report: Report) -> None:
    def fault(path: Path) -> str:
        result = rewritten(corpus.read(path), "none")
        unchanged = result.status == 0 and result.out == corpus.read(path)
        return "" if unchanged else f"{path.name}: {result.complaint()}"

    files = corpus.files()
    report.tally("files come back unchanged", len(files),
                 list(filter(None, program.in_parallel(fault, files))))


def check_savings(report: Report) -> None:
    def faults(path: Path) -> list[str]:
        text = corpus.read(path).replace("\r\n", "\n")
        clean = rewritten(text, "sink").out
        return [f"{path.name} with {name}" for name, save in SAVINGS.items()
                if rewritten(save(text), "sink").out != save(clean)]

    files = corpus.files()
    report.tally("files saved in other ways give the same rewrites", len(files) * len(SAVINGS),
                 [fault for found in program.in_parallel(faults, files) for fault in found])


def is_counted(source: Input, written: int, stats: str) -> bool:
    found = re.search(r"^transposes: (\d+)", stats, re.MULTILINE)
    copies = len(re.findall(MAY_COPY, source.text))
    return found is not None and written <= int(found[1]) <= written + copies


def check_transposes(report: Report, stats: dict[Input, program.Result]) -> None:
    written = {each: len(re.findall(TRANSPOSE, re.sub(r"(?m)(^|\s)//.*", "", each.text)))
               for each in stats}
    report.tally(f"inputs have all their transposes counted ({sum(written.values())})", len(stats),
                 [f"{each.name}: it has {count}" for each, count in written.items()
                  if not is_counted(each, count, stats[each].out)])


def check_against_parsers(report: Report, stats: dict[Input, program.Result]) -> None:
    parsers = [parser for parser in oracles.PARSERS if report.has(parser)]
    texts = [census.without_locations(each.text) for each in stats]
    printed: dict[Input, str] = {}
    for parser in parsers:
        for each, answer in zip(stats, parser.parse(texts)):
            if not answer.refusal:
                printed.setdefault(each, answer.text)
    if not parsers:
        return
    report.note(f"a real parser accepts {len(printed)} of {len(stats)} inputs")
    report.tally("of those have no fault", len(printed),
                 [f"{each.name}: {stats[each].complaint()}" for each in printed if stats[each].err])
    differences = {each: census.difference(census.of_generic_print(text),
                                           census.of_stats(stats[each].out))
                   for each, text in printed.items()}
    report.tally("agree with its generic print in their ops and each value's uses", len(printed),
                 [f"{each.name}: {how}" for each, how in differences.items() if how])


def main() -> None:
    report = Report()
    check_round_trip(report)
    check_savings(report)
    inputs = corpus.inputs()
    stats = dict(zip(inputs, program.in_parallel(
        lambda each: program.batch(each.text, "stats --uses"), inputs)))
    check_transposes(report, stats)
    check_against_parsers(report, stats)
    report.finish()


main()
