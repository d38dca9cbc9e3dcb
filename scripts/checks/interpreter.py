"""The interpreter against XLA and mlir-runner, on the random modules of the property tests.

Each module has constants for inputs. What the real tool computes is written as a module of
constants, and `permscope compare` must call the two equal, and different once one element is off."""

import json
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from support import corpus, oracles, program, runner
from support.report import Report

ROOT = Path(__file__).resolve().parents[2]
DIALECTS = {"StableHLO": 230, "TOSA": 88, "vector": 88, "linalg": 132}  # in SpecimenDialect's order
FOR_EACH_RUN = 22
KNOWN = {("StableHLO", "different"):
         {"f27": "that element is an integer divided by zero, which may be anything"}}

Results = list[list[float]]


@dataclass(frozen=True)
class Specimen:
    text: str
    name: str
    types: list[str]

    def is_runnable(self) -> bool:
        return (all(each.endswith(("f32>", "i32>")) for each in self.types)
                and not self.misleads_xla())

    def misleads_xla(self) -> bool:
        """jaxlib 0.4.38 runs a broadcast_in_dim that only reorders axes with the inverse of the
        permutation that the specification gives. It also sorts along the last axis for any negative
        one, and reads the kernel of a grouped convolution without spatial axes as [i, o]."""
        if re.search(r'sort"\S+ <\{dimension = -[2-9]|x\[o, i\].*feature_group_count = [2-9]',
                     self.text):
            return True
        found = re.findall(r"broadcast_in_dim \S+ dims = (\[.*\]) : \((.*)\) -> (.*)", self.text)
        return any(dims[dims[axis]] != axis
                   for text, operand, result in found if sorted(operand) == sorted(result)
                   for dims in [json.loads(text)] for axis in range(len(dims)))


class Runner(oracles.MlirOpt):
    def __init__(self) -> None:
        super().__init__(22)
        self.name = "mlir-runner-22"


def build_printer() -> Path:
    printer = program.scratch() / "print_specimens"
    sources = [ROOT / "tests/tools/print_specimens.c", ROOT / "tests/support/random.c",
               *ROOT.glob("tests/support/specimen*.c"),
               *(ROOT / f"core/base/{name}.c"
                 for name in ("arena", "buffer", "memory", "permutation", "span"))]
    result = program.run(["cc", "-D_GNU_SOURCE", "-I", ROOT, "-o", printer, *sources, "-lm"])
    if result.status:
        raise RuntimeError(result.err)
    return printer


def specimens(printer: Path, dialect: str) -> list[Specimen]:
    printed = program.run([printer, str(list(DIALECTS).index(dialect)), str(DIALECTS[dialect])])
    found = [Specimen(text, heading[1], heading[2].split(", "))
             for text in printed.out.split(f"{corpus.SPLIT_MARKER}\n")
             if (heading := re.match(r"func\.func @(\w+)\(\) -> \((.*)\) \{", text))]
    return [each for each in found if each.is_runnable()]


def run_xla(batch: list[Specimen]) -> list[Results | str]:
    if not batch:
        return []
    script = ROOT / "scripts/checks/support/jaxlib_run.py"
    texts = [each.text.replace(f"@{each.name}(", "@main(") for each in batch]
    result = program.run([oracles.JAXLIB.python, script], json.dumps(texts))
    answers = [json.loads(line) for line in result.out.splitlines()]
    found = [answer.get("refusal") or answer["results"] for answer in answers]
    if len(found) == len(batch):
        return found
    return [*found, f"XLA crashed, {result.complaint()}", *run_xla(batch[len(found) + 1:])]


def caller(batch: list[Specimen]) -> str:
    """A @main that prints every result of every specimen; a float by its bits, to lose no digit."""
    lines: list[str] = []
    for each in batch:
        lines.append(f"%{each.name}:{len(each.types)} = call @{each.name}() : "
                     f"() -> ({', '.join(each.types)})")
        for index, own in enumerate(each.types):
            name, bits = f"%{each.name}_{index}", own.replace("f32>", "i32>")
            lines.append(f"{name}b = arith.bitcast %{each.name}#{index} : {own} to {bits}")
            lines += runner.printing(f"{name}b", name, bits)
    return runner.main_function(lines)


def from_bits(numbers: list[float], own: str) -> list[float]:
    data = struct.pack(f"<{len(numbers)}i", *map(int, numbers))
    return list(struct.unpack(f"<{len(numbers)}f", data)) if own.endswith("f32>") else numbers


def run_mlir(batch: list[Specimen]) -> list[Results | str]:
    text = "".join(each.text for each in batch) + caller(batch)
    result = runner.run(text)
    if result.status and len(batch) == 1:
        return [result.complaint()]
    if result.status:
        return run_mlir(batch[:len(batch) // 2]) + run_mlir(batch[len(batch) // 2:])
    printed = iter(runner.printed_tensors(result.out))
    return [[from_bits(next(printed), own) for own in each.types] for each in batch]


def as_constants(specimen: Specimen, results: Results) -> str:
    lines = [f"func.func @{specimen.name}() -> ({', '.join(specimen.types)}) {{"]
    for index, (own, numbers) in enumerate(zip(specimen.types, results)):
        data = (struct.pack(f"<{len(numbers)}f", *numbers) if own.endswith("f32>")
                else struct.pack(f"<{len(numbers)}i", *map(int, numbers)))
        lines.append(f'%{index} = arith.constant dense<"0x{data.hex()}"> : {own}')
    names = ", ".join(f"%{index}" for index in range(len(results)))
    return "\n".join([*lines, f"return {names} : {', '.join(specimen.types)}", "}\n"])


def verdicts(ran: list[tuple[Specimen, Results]]) -> dict[str, str]:
    before = program.scratch() / "specimens.mlir"
    before.write_text("".join(each.text for each, _ in ran))
    result = program.permscope("compare", before, "-",
                               text="".join(as_constants(*each) for each in ran))
    return dict(re.findall(r"^@(\w+): (.*)", result.out, re.MULTILINE))


def spoiled(results: Results) -> Results:
    last = results[-1]
    return [*results[:-1], [*last[:-1], last[-1] + 1 + max(map(abs, last)) // 8]]


def judge(report: Report, dialect: str, tool: str, chosen: list[Specimen],
          answers: list[Results | str]) -> None:
    ran = [(each, answer) for each, answer in zip(chosen, answers) if not isinstance(answer, str)]
    report.expect(f"{tool} runs {len(ran)} of {len(chosen)} {dialect} modules",
                  len(ran) >= 0.8 * len(chosen),
                  next((answer for answer in answers if isinstance(answer, str)), ""))
    for claim, wanted, given in (
            (f"get the same values from {tool} and the interpreter", "equal", ran),
            ("are called different once one element is off", "different",
             [(each, spoiled(results)) for each, results in ran])):
        found = verdicts(given)
        report.tally(claim, len(ran), [f"{each.name}: {found.get(each.name)}" for each, _ in ran
                                       if not found.get(each.name, "").startswith(wanted)],
                     KNOWN.get((dialect, wanted)))


def main() -> None:
    report = Report()
    printer = build_printer()
    for dialect in DIALECTS:
        uses_xla = dialect == "StableHLO"
        if not report.has(oracles.JAXLIB if uses_xla else Runner()):
            continue
        chosen = specimens(printer, dialect)
        size = -(-len(chosen) // program.CORES) if uses_xla else FOR_EACH_RUN
        batches = [chosen[start:start + size] for start in range(0, len(chosen), size)]
        answers = program.in_parallel(run_xla if uses_xla else run_mlir, batches)
        judge(report, dialect, "XLA" if uses_xla else "mlir-runner-22", chosen, sum(answers, []))
    report.finish()


if __name__ == "__main__":
    main()
