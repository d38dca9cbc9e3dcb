"""What rules in the rule language cost: to check, to have loaded, and to run."""

from itertools import islice, product
from pathlib import Path

import inputs
from measure import LARGE, PEER, PERMSCOPE, duration, in_turn, material, require, row

UNARY = ["abs", "ceil", "cos", "erf", "exp", "floor", "log", "reciprocal", "rsqrt", "sin", "tanh"]


def rule_file(name: str, text: str) -> Path:
    path = Path(f"{name}.rules")
    path.write_text(text)
    return path


def checking() -> None:
    work = "`rules check` of five rules"
    folder = material(work)
    if folder:
        ours, peer = in_turn([[PERMSCOPE, "rules", "check", folder / "cases/rules/right.rules"],
                              [PEER, "/dev/null"]], 5)
        row(work, ours, f"ten starts of {PEER}: {duration(10 * peer.seconds)}",
            f"{ours.seconds / (10 * peer.seconds):.2f} of the time")


def idle_rules() -> None:
    """Their roots are the module's own ops, so an index by root alone would not hide them."""
    chains = [f"tosa.{a}(tosa.{b}(tosa.{c}(x)))"
              for a, b, c in islice(product(UNARY, repeat=3), 1000)]
    rules = rule_file("idle", "".join(
        f"rule idle.{number}\n    {f'T({chain}, p)' if number % 2 else f'tosa.add({chain}, y)'}"
        " -> x\n" for number, chain in enumerate(chains)))
    command: list[str | Path] = [PERMSCOPE, "opt", inputs.chain("tosa", LARGE)]
    ours, without = in_turn([[*command, "--rules", rules], command], 9)
    require(ours.output.read_text() == without.output.read_text(), "an idle rule matched")
    row(f"`opt`, {LARGE:,} ops, with 1,000 rules that never match", ours, f"without: {without}",
        f"{ours.seconds / without.seconds:.2f} times the time")


def rule_against_c() -> None:
    rules = rule_file("compose", "rule my.compose\n    T(T(x, a), b) -> T(x, a[b])\n")
    command: list[str | Path] = [PERMSCOPE, "opt", inputs.transpose_run(LARGE), "--patterns"]
    ours, in_c = in_turn([[*command, "my.compose", "--rules", rules],
                          [*command, "vector.compose"]], 9)
    require(ours.output.read_text() == in_c.output.read_text(), "the rule gave another module")
    row(f"`opt`, {LARGE:,} transposes in a row, composed by a rule", ours,
        f"by the pattern in C: {in_c}", f"{ours.seconds / in_c.seconds:.2f} times the time")


def rows() -> None:
    checking()
    idle_rules()
    rule_against_c()
