"""The real parsers, and XLA. Starting one is slow, so each takes many texts at once."""

import json
import os
import re
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import corpus, program

# Left alone, XLA skips the rounding to bf16 between ops that it fuses, and a transpose that moves
# changes what it fuses.
EXACT_XLA = "XLA_FLAGS=--xla_allow_excess_precision=false"
# Naming the frames of a crash takes an LLVM tool longer than a hundred inputs do.
os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
GENERIC_FORM = ("--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope")


@dataclass(frozen=True)
class Answer:
    """What a parser prints for a text, or why it refuses it."""

    text: str = ""
    refusal: str = ""


class Oracle(ABC):
    name: str
    remedy: str

    @abstractmethod
    def installed(self) -> bool: ...

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> list[Answer]:
        """Parses and verifies. The answer is in generic form, with each op's location."""


class MlirOpt(Oracle):
    def __init__(self, release: int) -> None:
        self.name = f"mlir-opt-{release}"
        self.remedy = f"Debian has it in mlir-{release}-tools"

    def installed(self) -> bool:
        return shutil.which(self.name) is not None

    def parse(self, texts: Sequence[str]) -> list[Answer]:
        return self.run(texts, *GENERIC_FORM)

    def run(self, texts: Sequence[str], *options: str) -> list[Answer]:
        """Runs passes on each text. None may hold the split marker."""
        size = 100
        groups = [texts[start:start + size] for start in range(0, len(texts), size)]
        answers = program.in_parallel(lambda group: self._run_joined(group, options), groups)
        return [answer for group in answers for answer in group]

    def _run_joined(self, texts: Sequence[str], options: Sequence[str]) -> list[Answer]:
        separator = f"\n{corpus.SPLIT_MARKER}\n"
        result = program.run([self.name, "--split-input-file", "--allow-unregistered-dialect",
                              "--mlir-disable-threading", *options], separator.join(texts))
        parts = result.out.split(f"{corpus.SPLIT_MARKER}\n")
        if result.status not in (0, 1) or len(parts) != len(texts):
            if len(texts) == 1:
                return [Answer(refusal=result.complaint())]
            half = len(texts) // 2
            return self._run_joined(texts[:half], options) + self._run_joined(texts[half:], options)
        errors = re.findall(r"<stdin>:(\d+).*? error: (.*)", result.err)
        answers: list[Answer] = []
        lines = range(0)
        for text, part in zip(texts, parts):
            lines = range(lines.stop, lines.stop + text.count("\n") + 2)
            refusals = (message for line, message in errors if int(line) in lines)
            answers.append(Answer(part) if part.strip() else Answer(refusal=next(refusals, "?")))
        return answers


class Jaxlib(Oracle):
    name = "jaxlib"
    remedy = "set PERMSCOPE_JAX_PYTHON to a Python that has jax and jaxlib 0.4.38"

    def __init__(self) -> None:
        self.python = os.environ.get("PERMSCOPE_JAX_PYTHON") or "python3"

    def installed(self) -> bool:
        return _imports_jaxlib(self.python)

    def parse(self, texts: Sequence[str]) -> list[Answer]:
        script = Path(__file__).with_name("jaxlib_parse.py")
        result = program.run([self.python, script], json.dumps(list(texts)))
        answers = [Answer(**json.loads(line)) for line in result.out.splitlines()]
        if len(answers) == len(texts):
            return answers
        if result.status >= 0:
            raise RuntimeError(f"{script.name} failed: {result.err}")
        # The parser itself crashed on the next text.
        return [*answers, Answer(refusal=result.complaint()), *self.parse(texts[len(answers) + 1:])]

    def same(self, pairs: Sequence[tuple[str, str]], how: str = "same") -> list[str]:
        """The verdict of `stablehlo-oracle HOW` on each pair of texts. It starts with one of
        ok, skipped, DIFFERENT and INVALID."""
        cores = min(program.CORES, len(pairs))
        shares = program.in_parallel(lambda share: self._same(share, how),
                                     [pairs[first::cores] for first in range(cores)])
        return [shares[index % cores][index // cores] for index in range(len(pairs))]

    def _same(self, pairs: Sequence[tuple[str, str]], how: str) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            paths: list[Path] = []
            for text in (text for pair in pairs for text in pair):
                paths.append(Path(folder, f"{len(paths)}.mlir"))
                paths[-1].write_text(text)
            tool = corpus.folder() / "tools" / "stablehlo-oracle"
            result = program.run(["env", EXACT_XLA, self.python, tool, how, *paths],
                                 seconds=3600)
        verdicts = re.sub(rf" {re.escape(folder)}/\d+\.mlir", "", result.out).splitlines()
        if len(verdicts) != len(pairs):
            raise RuntimeError(f"{tool} failed: {result.err}")
        return verdicts


@cache
def _imports_jaxlib(python: str) -> bool:
    return bool(shutil.which(python)) and program.run([python, "-c", "import jaxlib"]).status == 0


MLIR_16 = MlirOpt(16)
MLIR_22 = MlirOpt(22)
JAXLIB = Jaxlib()
PARSERS: tuple[Oracle, ...] = (MLIR_22, MLIR_16, JAXLIB)
