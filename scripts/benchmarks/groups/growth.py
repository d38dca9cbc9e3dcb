"""Every command on every shape of module, at two sizes."""

import re
import resource
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import PERMSCOPE, capture, duration, require, row
from shapes import SHAPES

SMALL, LARGE = 500, 5000
MOST_GROWTH = 15
MOST_SECONDS = 60
RULE = "rule my.compose T(T(x, a), b) -> T(x, a[b])"

# Commands of one batch. OP is a transpose in the middle of the module.
BATCHES = [
    "print", "stats --uses", "verify", "graph", "graph OP", "matches", "why OP", "worklist",
    "preview stablehlo.force-hoist OP", "apply stablehlo.to-reshape OP", "step; origin OP",
    "run; diff 0", "run; undo; redo; goto 0; history", "use sink; run", "use hoist; run",
    "set order bottom-up; run", "break OP; run; delete", "run; check all", "run; expect equal",
    "pipe cat", "explore; adopt", "explore OP", "best", "extract OP", "reduce cycle",
    "reduce outcomes", "export dot out", "run; write out", "run; export markdown out",
    "run; export lit out", "run; export html out", "load FILE", "transposes", "axis OP 0",
    "repeat stablehlo.force-hoist OP", "rules RULES; run", f"{RULE}; run",
]
# FILE is the module, RESULT what `opt` makes of it, LOG both as dumps, and SCRIPT the steps.
SUBCOMMANDS = [
    "opt FILE", "opt FILE --check", "compare FILE RESULT", "trace LOG", "replay SCRIPT",
    "batch FILE -e run -e 'export script out'",
]
# These never look at the module, or run only the commands above.
UNTIMED = {"mark", "note", "enable", "disable", "benefit", "settings", "source", "replace",
           "format", "echo", "quit", "help", "hint", "answer",
           # The group `compiler` times these, since they wait for another program.
           "attach", "detach", "bisect", "tool"}


@dataclass(frozen=True)
class Growth:
    work: str
    small: float
    large: float

    @property
    def ratio(self) -> float:
        return self.large / self.small


def cpu_seconds(arguments: list[str]) -> float:
    """A command may refuse, since not every shape has what it needs. It may not crash."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(["timeout", str(MOST_SECONDS), PERMSCOPE, *arguments], check=False,
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    require(done.returncode in (0, 1, 2, 3, 124), f"{shlex.join(arguments)} crashed")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def middle_transpose(text: str) -> str:
    found = list(re.finditer(r"(%\w+) = \w+\.transpose", text))
    middle = found[len(found) // 2]
    function = re.findall(r"func\.func (@\w+)", text[:middle.start()])[-1]
    return f"{function}/{middle[1]}"


def prepare(path: Path) -> dict[str, list[str]]:
    """The arguments of each piece of work."""
    result, log, script = (path.with_suffix(end) for end in (".out", ".log", ".script"))
    capture([PERMSCOPE, "batch", path, "-e", "run", "-e", f"export script {script}", "-o", result])
    log.write_text("".join(f"// -----// IR Dump After {name} //----- //\n{dump.read_text()}\n"
                           for name, dump in (("First", path), ("Second", result))))
    rules = path.with_suffix(".rules")
    rules.write_text(f"{RULE}\n")
    words = {"OP": middle_transpose(path.read_text()), "FILE": path, "RESULT": result, "LOG": log,
             "SCRIPT": script, "RULES": rules}

    def filled(line: str) -> str:
        return re.sub("|".join(words), lambda word: str(words[word[0]]), line)

    def batch(line: str) -> list[str]:
        return ["batch", str(path), *(f"--execute={each}" for each in filled(line).split("; "))]

    return {**{line: batch(line) for line in BATCHES},
            **{line: shlex.split(filled(line)) for line in SUBCOMMANDS}}


def growth_of(work: str, small: list[str], large: list[str]) -> Growth:
    """Noise only ever adds time, so a miss is measured again and the least times count."""
    growth = Growth(work, cpu_seconds(small), cpu_seconds(large))
    for _ in range(2):
        if MOST_GROWTH < growth.ratio < 2 * MOST_GROWTH:
            growth = Growth(work, min(growth.small, cpu_seconds(small)),
                            min(growth.large, cpu_seconds(large)))
    return growth


def require_every_command() -> None:
    listed = capture([PERMSCOPE, "batch", "-e", "help"]).stdout
    timed = {command.split()[0] for line in BATCHES for command in line.split("; ")}
    missing = set(re.findall(r"^  ([a-z]+)\b", listed, re.MULTILINE)) - timed - UNTIMED
    require(not missing, f"growth.py does not time these commands: {' '.join(sorted(missing))}")


def rows() -> None:
    require_every_command()
    for name, shape in SHAPES.items():
        small, large = prepare(shape(SMALL)), prepare(shape(LARGE))
        growths = [growth_of(work, small[work], large[work]) for work in small]
        slowest = max(growths, key=lambda growth: growth.large)
        worst = max(growths, key=lambda growth: growth.ratio)
        shown = [each for each in growths if each is worst or each.ratio > MOST_GROWTH]
        row(f"{len(growths)} commands on `{name}`, {SMALL:,} and {LARGE:,}",
            f"slowest: `{slowest.work}`, {duration(slowest.large)}", "",
            "; ".join(f"`{each.work}` grows {each.ratio:.1f} times" for each in shown))
