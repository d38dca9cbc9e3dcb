"""`compare` calls no mutant of a real input equal if XLA or mlir-runner tells the two apart.

The oracles are slow, so they judge the mutants that `compare` calls equal. With
PERMSCOPE_MUTANTS=N there are N of each dialect, and the oracles judge them all."""

import os
import random
import re
from collections import Counter
from collections.abc import Callable, Sequence

from support import corpus, mutants, oracles, program, runner, verdicts
from support.mutants import Mutant
from support.report import Report

Judge = Callable[[Sequence[Mutant]], list[str]]

SEED = int(os.environ.get("PERMSCOPE_SEED", "1"))
LONG_RUN = int(os.environ.get("PERMSCOPE_MUTANTS", "0"))
USUAL_COUNT = 30
LARGE_MODELS = ["buddy-mlir/BuddyLlama*", "buddy-mlir/DLModel*", "iree/2023-mobilebert.mlir"]
MOST_LINES = 120
COMMUTES = re.compile(r"\.(add|mul|multiply|maximum|minimum|and|or|addf|mulf|addi|muli)\b")


def sources() -> list[corpus.Input]:
    cases = [each for path in sorted((corpus.folder() / "cases").glob("*/*.mlir"))
             for each in corpus.split(path)]
    return [corpus.Input(each.name, corpus.without_comment_lines(each.text))
            for each in cases + corpus.inputs()]


def is_promising(mutant: Mutant) -> bool:
    """The operands of a sum may change places, and the oracles' time is better spent."""
    changed = next(line for line, old in zip(mutant.text.splitlines(), mutant.original.splitlines())
                   if line != old)
    return not (mutant.name.endswith("operands") and COMMUTES.search(changed))


def valid_mutants(inputs: Sequence[corpus.Input], parser: oracles.Oracle) -> list[Mutant]:
    made = [mutant for each in inputs for mutant in mutants.mutants(each.name, each.text, 3, SEED)
            if is_promising(mutant)]
    random.Random(SEED).shuffle(made)
    count = LONG_RUN or USUAL_COUNT
    made = made[:4 * count]
    answers = parser.parse([each.text for each in made])
    return [each for each, answer in zip(made, answers) if not answer.refusal][:count]


def ask_xla(asked: Sequence[Mutant]) -> list[str]:
    pairs = [(each.original, each.text) for each in asked]
    found = oracles.JAXLIB.same(pairs) if pairs else []
    again = [index for index, answer in enumerate(found) if answer.startswith("ok")]
    wide = oracles.JAXLIB.same([pairs[index] for index in again], "same-wide") if again else []
    for index, answer in zip(again, wide):
        found[index] = answer
    return found


def ask_runner(asked: Sequence[Mutant]) -> list[str]:
    return program.in_parallel(runner.same, [(each.original, each.text) for each in asked])


def measure(report: Report, tool: str, made: Sequence[Mutant], judge: Judge) -> None:
    found = verdicts.compare_all([(each.original, each.text) for each in made])
    asked = [(each, verdict) for each, verdict in zip(made, found)
             if LONG_RUN or verdict.answer == "equal"]
    kept = [each for each, answer in zip(asked, judge([mutant for mutant, _ in asked]))
            if answer.startswith("DIFFERENT")]
    report.tally(f"mutants are not called equal when {tool} tells them apart", len(made),
                 [f"{each.name}: {verdict.reason()}" for each, verdict in kept
                  if verdict.answer == "equal"]
                 + [f"{each.name}: {verdict.answer}" for each, verdict in zip(made, found)
                    if verdict.answer not in verdicts.ANSWERS.values()])
    for label, chosen in (("all", found), (f"those that {tool} tells apart",
                                           [verdict for _, verdict in kept])):
        counts = Counter(verdict.answer for verdict in chosen)
        if chosen:
            report.note(f"{label}: {', '.join(f'{n} {answer}' for answer, n in counts.items())}")


def stablehlo_inputs(inputs: Sequence[corpus.Input]) -> list[corpus.Input]:
    return [each for each in inputs
            if "stablehlo." in each.text and "func.func" in each.text and "?" not in each.text
            and (each.text.count("\n") < MOST_LINES and each.text.count("func.func") <= 2
                 or each.name.startswith("models/"))]


def runnable_inputs(inputs: Sequence[corpus.Input]) -> list[corpus.Input]:
    chosen = [each for each in inputs if each.text.count("\n") < MOST_LINES
              and re.search(r"\b(tosa|linalg|vector)\.", each.text)]
    printed = oracles.MLIR_22.run([each.text for each in chosen])
    return [corpus.Input(each.name, answer.text) for each, answer in zip(chosen, printed)
            if runner.signature(answer.text) and not re.search(r"= \"|ub\.poison", answer.text
                                                               .replace('"tosa.const', ""))]


def points_at(reason: str, mutant: Mutant) -> bool:
    """Where `sink` has absorbed the transpose into a product, the two sides part at the product."""
    readers = re.findall(rf"(%\w+) = .*{re.escape(mutant.name)}\b", mutant.text)
    return any(f" {name} " in reason for name in [mutant.name, *readers])


def check_large_models(report: Report) -> None:
    """No oracle runs these. What a wrong weight does to Llama is known, and MobileBERT's weights
    are splats that unknown ops load, so that no order of their elements is wrong."""
    llama, resnet, bert = (corpus.read(corpus.files(glob)[0]) for glob in LARGE_MODELS)
    sunk = [(text, program.opt(text, "sink").out) for text in (llama, resnet, bert)]
    report.tally("large models equal what `sink` makes of them", len(sunk),
                 [f"{glob}: {verdict.reason()}" for glob, verdict
                  in zip(LARGE_MODELS, verdicts.compare_all(sunk)) if verdict.answer != "equal"])
    wrong = random.Random(SEED).sample(mutants.untransposed_weights(llama), 20 if LONG_RUN else 4)
    found = verdicts.compare_all([(sunk[0][index % 2], each.text)
                                  for index, each in enumerate(wrong)])
    report.tally("wrong weights differ from Llama, before and after `sink`", len(wrong),
                 [f"{each.name}: {verdict.reason()}" for each, verdict in zip(wrong, found)
                  if verdict.answer != "different" or not points_at(verdict.reason(), each)])
    turned = re.sub(r"( +)(%\d+) = stablehlo\.dot (%\d+), (%\d+) (: .*, (tensor<128x128xf32>)\))",
                    r"\1%turned = stablehlo.transpose \4, dims = [1, 0] : (\6) -> \6\n"
                    r"\1\2 = stablehlo.dot \3, %turned \5", bert, count=1)
    verdict = verdicts.compare((bert, turned))
    report.expect("a transposed splat of MobileBERT is not called different",
                  turned != bert and verdict.answer == "not checked", verdict.reason())


def main() -> None:
    report = Report()
    check_large_models(report)
    inputs = sources()
    if report.has(oracles.JAXLIB):
        measure(report, "XLA", valid_mutants(stablehlo_inputs(inputs), oracles.JAXLIB), ask_xla)
    if report.has(oracles.MLIR_22):
        measure(report, "mlir-runner", valid_mutants(runnable_inputs(inputs), oracles.MLIR_22),
                ask_runner)
    report.finish()


if __name__ == "__main__":
    main()
