"""Runs programs in turn, and takes medians of their wall-clock time and their peak memory."""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float
    output: Path

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.megabytes:.0f} MB"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def require(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"bench: {complaint}")


def capture(command: Command) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    require(done.returncode == 0, f"{command[0]} failed: {done.stderr}")
    return done


def seconds_of(command: Command, output: Path) -> float:
    with output.open("wb") as file:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
    require(done.returncode == 0, f"{command[0]} failed: {done.stderr.decode()}")
    return seconds


def megabytes_of(command: Command, output: Path) -> float:
    """A direct child would inherit this program's own peak, so GNU time stands between."""
    seconds_of(["/usr/bin/time", "-f", "%M", "-o", "peak", *command], output)
    return int(Path("peak").read_text()) * 1024 / 1e6


def in_turn(commands: Sequence[Command], rounds: int) -> list[Measure]:
    """The run that measures memory comes first, and warms the file cache."""
    outputs = [Path(f"output-{number}") for number in range(len(commands))]
    peaks = list(map(megabytes_of, commands, outputs))
    times = zip(*(list(map(seconds_of, commands, outputs)) for _ in range(rounds)))
    return list(map(Measure, map(statistics.median, times), peaks, outputs))
