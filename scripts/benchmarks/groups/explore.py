"""The rate at which `explore` finds states."""

import re

import inputs
from measure import PERMSCOPE, in_turn, row


def rows() -> None:
    (ours,) = in_turn([[PERMSCOPE, "batch", inputs.transpose_run(16), "--patterns",
                        "vector.compose,vector.identity", "-e", "explore"]], 3)
    states = int(re.findall(r"(\d+) states", ours.output.read_text())[0])
    row(f"`explore`, 16 transposes in a row ({states:,} states)", ours, "",
        f"{states / ours.seconds:,.0f} states a second")
