"""Runs permscope and other programs."""

import os
import subprocess
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

CORES = os.cpu_count() or 1
TIMED_OUT = 124


@dataclass(frozen=True)
class Result:
    status: int  # negative if a signal ended it
    out: str
    err: str

    def complaint(self) -> str:
        return f"status {self.status}: {' '.join(self.err.split())[:300]}"


def run(command: Sequence[str | Path], text: str = "", seconds: float = 600) -> Result:
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=seconds,
                              check=False)
    except subprocess.TimeoutExpired:
        return Result(TIMED_OUT, "", f"no end within {seconds} s")
    return Result(done.returncode, done.stdout.decode(errors="replace"),
                  done.stderr.decode(errors="replace"))


def permscope(*arguments: str | Path, text: str = "") -> Result:
    return run([os.environ["PERMSCOPE"], *arguments], text, seconds=120)


def opt(text: str, patterns: str, *options: str) -> Result:
    return permscope("opt", "-", "--patterns", patterns, *options, text=text)


def batch(text: str, *commands: str) -> Result:
    return permscope("batch", "-", *(word for each in commands for word in ("-e", each)), text=text)


def in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, items))


def scratch() -> Path:
    """A folder that the checks of one run share, and that is removed after it."""
    return Path(os.environ["PERMSCOPE_CHECK_FOLDER"])
