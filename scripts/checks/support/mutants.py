"""Breaks one permutation, axis, operand order or constant in a module's text."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Edit = tuple[int, int, str]  # start, end, new text

AXIS_LIST = re.compile(r"(?:(?:dims|permutation|perms|dimensions) = (?:\[|array<i\d+: |dense<\[)"
                       r"|vector\.transpose %\S+ \[|\] x \[)(\d+(?:, \d+)+)")
LOOP_LIST = re.compile(r"affine_map<\([^)]*\) -> \((\w+(?:, \w+)+)\)>")
ROLE_LIST = re.compile(r"(?:dim_numbers = |\]x|->)\[([bfio\d](?:, [bfio\d])+)\]")
AXIS = re.compile(r"(?:\b(?:dim|axis|dimension) = |(?:dims|dimensions) = \[|\] x \[)(\d)\b(?!, \d)")
OPERANDS = re.compile(r"= \"?[a-z]+\.\w+\"?[ (](?:\w+, |ins\()?(%[\w#]+), (%[\w#]+)")
NUMBER = re.compile(r"(?:dense<\[*|arith\.constant |(?:min|max)_(?:val|fp|int) = )"
                    r"(-?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)(?![\dx])")

SQUARE_WEIGHT = re.compile(r"dense<\[(1, 0)\]> : tensor<2xi32>.*\n *(%\w+) = tosa\.transpose "
                           r"%arg\d+, %\w+ : \(tensor<(\d+)x\3x")


@dataclass(frozen=True)
class Mutant:
    name: str  # "llvm/a.mlir:120, line 4, axis"
    original: str
    text: str


def swapped_items(text: str, chance: random.Random) -> Iterator[Edit]:
    for pattern in (AXIS_LIST, LOOP_LIST, ROLE_LIST):
        for found in pattern.finditer(text):
            items = found[1].split(", ")
            first, second = chance.sample(range(len(items)), 2)
            items[first], items[second] = items[second], items[first]
            yield *found.span(1), ", ".join(items)


def moved_axes(text: str, chance: random.Random) -> Iterator[Edit]:
    for found in AXIS.finditer(text):
        yield *found.span(1), str(abs(int(found[1]) + chance.choice((-1, 1))))


def swapped_operands(text: str, _: random.Random) -> Iterator[Edit]:
    for found in OPERANDS.finditer(text):
        yield found.start(1), found.end(2), f"{found[2]}, {found[1]}"


def changed_numbers(text: str, chance: random.Random) -> Iterator[Edit]:
    for found in NUMBER.finditer(text):
        if "." in found[1]:
            value = float(found[1])
            yield *found.span(1), f"{chance.choice((value * 1.25 or 0.25, value + 1)):.6e}"
        else:
            yield *found.span(1), str(int(found[1]) + 1)


KINDS: dict[str, Callable[[str, random.Random], Iterator[Edit]]] = {
    "permutation": swapped_items, "axis": moved_axes, "operands": swapped_operands,
    "constant": changed_numbers}


def mutants(name: str, text: str, most_of_a_kind: int, seed: int) -> list[Mutant]:
    """The text must have no comments. Not all of the mutants verify."""
    chance = random.Random(f"{seed} {name}")
    found: list[Mutant] = []
    for kind, find in KINDS.items():
        edits = [edit for edit in find(text, chance) if text[edit[0]:edit[1]] != edit[2]]
        for start, end, new in chance.sample(edits, min(most_of_a_kind, len(edits))):
            line = text.count("\n", 0, start) + 1
            found.append(Mutant(f"{name}, line {line}, {kind}", text,
                                text[:start] + new + text[end:]))
    return found


def untransposed_weights(text: str) -> list[Mutant]:
    """Each leaves one square weight as it is, and is named for the transpose."""
    return [Mutant(found[2], text, text[:found.start(1)] + "0, 1" + text[found.end(1):])
            for found in SQUARE_WEIGHT.finditer(text)]
