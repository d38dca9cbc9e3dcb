"""Runs programs in turn, and takes medians of their wall-clock time and their peak memory."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

PERMSCOPE = os.environ["PERMSCOPE"]
PROGRAMS = Path(os.environ["PERMSCOPE_BENCH_PROGRAMS"])
PEER = "mlir-opt-22"
LARGE = 100_000


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float
    output: Path

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.megabytes:.0f} MB"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(*cells: object) -> None:
    """The cells are the work, permscope's figures, the peer's, and the ratio."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def material(work: str) -> Path | None:
    """The folder with corpus/ and cases/. Without one, the row says that it was not run."""
    folder = os.environ["PERMSCOPE_BENCH_MATERIAL"]
    if not folder:
        row(work, "not run: it needs `--material DIR`", "", "")
    return Path(folder) if folder else None


def require(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"bench: {complaint}")


def capture(command: Command) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    require(done.returncode == 0, f"{command[0]} failed: {done.stderr}")
    return done


def seconds_of(command: Command, output: Path, statuses: Container[int] = (0,)) -> float:
    with output.open("wb") as file:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
    require(done.returncode in statuses, f"{command[0]} failed: {done.stderr.decode()}")
    return seconds


def megabytes_of(command: Command, output: Path, statuses: Container[int]) -> float:
    """A direct child would inherit this program's own peak, so GNU time stands between."""
    seconds_of(["/usr/bin/time", "-q", "-f", "%M", "-o", "peak", *command], output, statuses)
    return int(Path("peak").read_text()) * 1024 / 1e6


def in_turn(commands: Sequence[Command], rounds: int,
            statuses: Container[int] = (0,)) -> list[Measure]:
    """The run that measures memory comes first, and warms the file cache."""
    outputs = [Path(f"output-{number}") for number in range(len(commands))]
    peaks = [megabytes_of(*run, statuses) for run in zip(commands, outputs)]
    times = zip(*([seconds_of(*run, statuses) for run in zip(commands, outputs)]
                  for _ in range(rounds)))
    medians = [statistics.median(each) for each in times]
    return list(map(Measure, medians, peaks, outputs))
