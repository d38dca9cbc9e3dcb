"""The ops of a module and the number of uses of each value, by a real parser and by permscope."""

import re
from dataclasses import dataclass, field

STRING = r'"(?:[^"\\\n]|\\.)*"'
VALUE = r"%[\w$.-]+"


@dataclass(frozen=True)
class Counted:
    """One op. Values without uses are left out, since custom syntax need not name them."""

    name: str  # without its dialect, which custom syntax may drop too
    results: tuple[int, ...]
    arguments: tuple[int, ...]


@dataclass
class Value:
    users: list["Op"] = field(default_factory=list)


@dataclass
class Op:
    name: str
    parent: "Op | None"
    results: list[Value] = field(default_factory=list)
    arguments: list[Value] = field(default_factory=list)
    location: str = ""

    def is_written(self) -> bool:
        """A parser gives the terminators and bodies that it supplies their owner's location."""
        if self.location == "unknown" or self.location.endswith(":0:0"):
            return False
        return not self.parent or self.parent.location != self.location


@dataclass
class Region:
    owner: Op | None
    defined: dict[str, list[Value]] = field(default_factory=dict)
    uses: list[tuple[str, int, Op]] = field(default_factory=list)


def without_locations(text: str) -> str:
    """So that the parser places each op where it is written."""
    kept: list[str] = []
    start = depth = 0
    for token in re.finditer(rf"{STRING}|//.*|(?:#[\w$.-]+\s*=\s*)?\bloc\(|[()]", text):
        if not depth and token[0].endswith("loc(") and token[0][0] != "/":
            kept.append(text[start:token.start()])
            depth = 1
        elif depth:
            depth += {"(": 1, "loc(": 1, ")": -1}.get(token[0], 0)
            start = token.end()
    return "".join(kept) + text[start:]


def _counted(name: str, results: list[int], arguments: list[int]) -> Counted:
    return Counted(name.rpartition(".")[2], tuple(filter(None, results)),
                   tuple(filter(None, arguments)))


def _close(region: Region, outer: Region) -> None:
    for name, member, user in region.uses:
        if name in region.defined:
            region.defined[name][member].users.append(user)
        else:
            outer.uses.append((name, member, user))


def _read_op(start: re.Match[str], region: Region) -> Op:
    op = Op(start["name"], region.owner)
    for name, count in re.findall(rf"({VALUE})(?::(\d+))?", start["results"] or ""):
        region.defined[name] = [Value() for _ in range(int(count or 1))]
        op.results += region.defined[name]
    for name, member in re.findall(rf"({VALUE})(?:#(\d+))?", start["operands"]):
        region.uses.append((name, int(member or 0), op))
    return op


def _read_generic(text: str) -> list[Op]:
    ops: list[Op] = []
    regions = [Region(None)]
    # Some releases spread a sparse encoding over several lines.
    text = re.sub(r"<\{\n.*?\n\s*\}>", "", text.partition("\n{-#")[0], flags=re.DOTALL)
    for line in map(str.strip, text.splitlines()):
        op = regions[-1].owner
        if start := re.match(r'(?P<results>%[^=]*= )?"(?P<name>[^"]*)"\((?P<operands>[^)]*)', line):
            op = _read_op(start, regions[-1])
            ops.append(op)
        elif line.startswith("}"):
            _close(regions.pop(), regions[-1])
        else:
            for name in re.findall(rf"({VALUE}): ", line) if op and line.startswith("^") else []:
                regions[-1].defined[name] = [Value()]
                op.arguments += regions[-1].defined[name]
            continue
        if line.endswith("{"):
            regions.append(Region(op))
        elif op:
            op.location = line.rpartition(" loc(")[2][:-1]
    return ops


def _written_uses(values: list[Value]) -> list[int]:
    return [sum(user.is_written() for user in value.users) for value in values]


def of_generic_print(text: str) -> list[Counted]:
    return [_counted(op.name, _written_uses(op.results), _written_uses(op.arguments))
            for op in _read_generic(text) if op.is_written()]


def of_stats(text: str) -> list[Counted]:
    """From what `stats --uses` prints after its totals."""
    ops: list[Counted] = []
    for line in re.findall(r"^(?![a-z ]+: \d+(?: or more)?$).+", text, re.MULTILINE):
        line, _, arguments = line.partition("; arguments ")
        line, _, results = line.partition("; results ")
        counts = [list(map(int, re.findall(r" \((\d+)", part))) for part in (results, arguments)]
        ops.append(_counted(line.split()[-1], *counts))
    return ops


def difference(real: list[Counted], ours: list[Counted]) -> str:
    """Empty if they agree. A parser may give the module that it supplies a location."""
    if len(real) == len(ours) + 1 and real[0].name == "module":
        real = real[1:]
    for index, (expected, found) in enumerate(zip(real, ours)):
        if expected != found:
            return f"op {index} is {expected} and was read as {found}"
    return "" if len(real) == len(ours) else f"it has {len(real)} ops and {len(ours)} were read"
