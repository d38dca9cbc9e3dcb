"""The folder that a check is given, and the inputs in it."""

import sys
from dataclasses import dataclass
from pathlib import Path

SPLIT_MARKER = "// -----"


@dataclass(frozen=True)
class Input:
    """One of the independent modules of a file."""

    name: str  # "llvm/Vector--canonicalize.mlir:120"
    text: str


def folder() -> Path:
    return Path(sys.argv[1]).resolve()


def read(path: Path) -> str:
    """With the file's own line ends."""
    return path.read_bytes().decode()


def files(glob: str = "*/*.mlir") -> list[Path]:
    found = sorted((folder() / "corpus").glob(glob))
    if not found:
        sys.exit(f"{folder()}/corpus holds no {glob}")
    return found


def case(name: str) -> Path:
    """For a name such as "founding/conv"."""
    return folder() / "cases" / f"{name}.mlir"


def without_comment_lines(text: str) -> str:
    return "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("//"))


def split(path: Path) -> list[Input]:
    """Leaves out the parts that hold only comments."""
    found: list[Input] = []
    line = 1
    for index, part in enumerate(read(path).split(SPLIT_MARKER)):
        text = "// " + part if index else part
        if without_comment_lines(text).strip():
            found.append(Input(f"{path.parent.name}/{path.name}:{line}", text))
        line += part.count("\n")
    return found


def inputs(glob: str = "*/*.mlir") -> list[Input]:
    return [each for path in files(glob) for each in split(path)]
