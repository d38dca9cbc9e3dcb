"""With one number of a real op changed, `verify` finds a fault just when the real verifier does."""

import random
import re

from support import census, corpus, oracles, program
from support.report import Report

# The ops whose shape rules the real verifiers check in full.
CHECKED = {
    oracles.MLIR_22: r"(?:tosa|vector)\.transpose|vector\.(?:shape_cast|broadcast|constant_mask)",
    oracles.JAXLIB: r"stablehlo\.(?:transpose|reshape|broadcast_in_dim|slice|pad|concatenate|"
                    r"reverse|dynamic_slice|convolution|dot_general|iota|add|select)",
}
NUMBER = r"(?<=[<x \[])\d+(?=[x,\]>])"
CHANGES_PER_OP = 3


def alone_in_a_function(op: re.Match[str]) -> str:
    types = re.findall(r"\w+<[^<>]*>|\w+", op["inputs"])
    names = [f"%in{index}" for index in range(len(types))]
    arguments = ", ".join(f"{name}: {type_}" for name, type_ in zip(names, types))
    return f'func.func @f({arguments}) {{\n{op["name"]}({", ".join(names)}){op["rest"]}\nreturn }}'


def changed_ops(parser: oracles.Oracle) -> list[str]:
    form = (rf'(?P<name>"(?:{CHECKED[parser]})")\([^)]*\)'
            r"(?P<rest>.* : \((?P<inputs>[\w<>?, ]*)\) -> \w+<[\w?]*>) *$")
    printed = "".join(each.text for each in parser.parse([each.text for each in corpus.inputs()]))
    ops = {re.sub(r"%[\w#]+", "", op[0])
           for op in re.finditer(form, census.without_locations(printed), re.MULTILINE)}
    choice = random.Random(0)
    changed: set[str] = set()
    for text in sorted(each for each in ops if "complex" not in each):
        numbers = list(re.finditer(NUMBER, text))
        for number in choice.sample(numbers, min(CHANGES_PER_OP, len(numbers))):
            other = choice.choice([1, 2, int(number[0]) + 1])
            op = re.match(form, f"{text[:number.start()]}{other}{text[number.end():]}")
            changed.update([alone_in_a_function(op)] if op else [])
    return sorted(changed)


def check(report: Report, parser: oracles.Oracle) -> None:
    texts = changed_ops(parser)
    refusals = [answer.refusal for answer in parser.parse(texts)]
    errors = program.batch("\n".join(texts), "verify").err
    faulty = {(int(line) - 1) // 3 for line in re.findall(r":(\d+):\d+: error:", errors)}
    refused = sum(map(bool, refusals))
    report.tally(f"changed ops get {parser.name}'s verdict, which refuses {refused}", len(texts),
                 [f"{text.splitlines()[1]}: {refusal or 'is valid'}"
                  for index, (text, refusal) in enumerate(zip(texts, refusals))
                  if bool(refusal) != (index in faulty)])


def main() -> None:
    report = Report()
    for parser in CHECKED:
        if report.has(parser):
            check(report, parser)
    report.finish()


main()
