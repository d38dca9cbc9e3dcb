"""`compare` on the pitfalls and the models, `trace` on mlir-opt's own logs, and `pipe` through it."""

import re

from support import corpus, oracles, program
from support.report import Report

# A pitfall, the patterns that give its right answer, and how to turn that into the wrong one.
PITFALLS = [
    ("compose-order", "default", "2, 1, 0", "0, 2, 1"),
    ("mask-transpose", "default", "[2, 3, 1]", "[3, 1, 2]"),
    ("mask-transpose", "default", "%j, %k, %i", "%k, %i, %j"),
    ("transpose-of-broadcast", "default", "dims = [2, 0]", "dims = [1, 2]"),
    ("masked-contract", "default", "(k, b, m)", "(m, k, b)"),
    ("const-fold-blowup", "*.fold-shared-constant", "[10, 14], [11, 15]", "[10, 12], [14, 16]"),
    ("dense-resource", "default", "[1, 5], [2, 6]", "[1, 3], [5, 7]"),
    ("subbyte-const", "default", "[-8, 1, 4]", "[-8, 7, 4]"),
    ("quant-per-axis", "tosa.compose", "0, 3, 2, 1", "0, 1, 3, 2"),
    ("push-pull-cycle", "sink", "dims = [1, 2, 0]", "dims = [1, 0, 2]"),
    ("linalg-memref-identity", "default", "  linalg.transpose", "  // linalg.transpose"),
]
TRANSPOSE = re.compile(r"(%\w+) = stablehlo\.transpose %\w+, dims = \[([\d, ]+)\] : .*-> tensor<(.*)xf32>")
MUTANTS_OF_A_MODEL = 12
PIPELINE = ("--pass-pipeline=builtin.module(func.func(cse,canonicalize,tosa-to-linalg-named,"
            "tosa-to-linalg,tosa-to-tensor),symbol-dce,linalg-generalize-named-ops)")
PRINTING = [["after-all"], ["before-all"], ["after-all", "after-change"], ["before-all", "after-all"],
            ["after-all", "module-scope"]]


def compare(before: str, after: str) -> program.Result:
    path = program.scratch() / f"before-{abs(hash(before))}.mlir"
    path.write_text(before)
    return program.permscope("compare", path, "-", text=after)


def check_pitfalls(report: Report) -> None:
    faults: list[str] = []
    for name, patterns, right, wrong in PITFALLS:
        text = corpus.without_comment_lines(corpus.read(corpus.case(f"pitfalls/{name}")))
        answer = program.opt(text, patterns).out
        results = [compare(text, each) for each in (answer, answer.replace(right, wrong))]
        if [each.status for each in results] != [0, 1] or any(each.err for each in results):
            faults.append(f"{name}: {[each.out.partition(chr(10))[0] + each.err for each in results]}")
    report.tally("pitfalls' right answers are equal and wrong ones different", len(PITFALLS), faults)


def mutants(text: str) -> list[tuple[str, str]]:
    """Each swaps two axes of equal extent in one transpose, and comes with that op's name."""
    found: list[tuple[str, str]] = []
    for op in TRANSPOSE.finditer(text):
        dims, shape = op[2].split(", "), op[3].split("x")
        pairs = [(i, j) for j in range(len(dims)) for i in range(j) if shape[i] == shape[j] != "1"]
        for i, j in pairs[:1]:
            dims[i], dims[j] = dims[j], dims[i]
            found.append((op[1], text[:op.start(2)] + ", ".join(dims) + text[op.end(2):]))
    return found[::-(-len(found) // MUTANTS_OF_A_MODEL)]


def check_models(report: Report) -> None:
    models = {path.name: corpus.read(path) for path in corpus.files("models/*.mlir")}
    report.tally("models are equal after best", len(models),
                 [name for name, text in models.items()
                  if compare(text, program.batch(text, "best", "print").out).status])
    changed = [(name, op, text, mutant) for name, text in models.items()
               for op, mutant in mutants(text)]
    results = [compare(text, mutant) for _, _, text, mutant in changed]
    report.tally("models with one permutation changed are different, at that op", len(changed),
                 [f"{name} {op}: {result.out[:200]}" for (name, op, _, _), result in zip(changed, results)
                  if result.status != 1 or not re.search(rf"they part at (@\w+/)?{op} ", result.out)])
    if report.has(oracles.JAXLIB):
        last = {name: (text, mutant) for name, _, text, mutant in changed}
        verdicts = oracles.JAXLIB.same(list(last.values()))
        report.tally("of those, one for each model, are different under XLA too", len(last),
                     [f"{name}: {verdict}" for name, verdict in zip(last, verdicts)
                      if not verdict.startswith("DIFFERENT")])


def spoil_after(log: str, heading: str) -> str:
    start = log.index(heading)
    return log[:start] + log[start:].replace("permutation = [2, 1, 0]", "permutation = [0, 2, 1]", 1)


def check_logs(report: Report) -> None:
    text = "".join(corpus.read(corpus.case(f"pitfalls/{name}")).replace("@main", f"@f{index}")
                   for index, name in enumerate(("compose-order", "const-fold-blowup")))
    for printing in PRINTING:
        log = program.run([oracles.MLIR_22.name, PIPELINE, "--mlir-disable-threading",
                           *(f"--mlir-print-ir-{each}" for each in printing)], text).err
        heading = "Before TosaToLinalg (" if printing == ["before-all"] else "After TosaToLinalgNamed"
        sound, spoiled = (program.permscope("trace", "-", text=each)
                          for each in (log, spoil_after(log, heading)))
        report.expect(f"trace of {' and '.join(printing)}: no pass is blamed, then the altered one",
                      (sound.status, spoiled.status) == (0, 1)
                      and "changed values is tosa-to-linalg-named," in spoiled.out,
                      sound.out + spoiled.out + spoiled.err)
    piped = program.batch(text, f"pipe {oracles.MLIR_22.name} --canonicalize", "expect equal",
                          "expect transposes 2")
    report.expect("pipe through --canonicalize is one equal step", piped.status == 0,
                  piped.complaint())


def main() -> None:
    report = Report()
    check_pitfalls(report)
    check_models(report)
    if report.has(oracles.MLIR_22):
        check_logs(report)
    report.finish()


if __name__ == "__main__":
    main()
