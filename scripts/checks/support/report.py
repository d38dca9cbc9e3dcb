"""Prints a check's counts and gives its exit status."""

import sys
from collections.abc import Sequence
from typing import NoReturn

from .oracles import Oracle

NOT_FULLY_CHECKED = 3
LISTED = 40


class Report:
    def __init__(self) -> None:
        self.failed = False
        self.missing: set[str] = set()

    def note(self, text: str) -> None:
        print(f"         {text}", flush=True)

    def expect(self, claim: str, holds: bool, detail: str = "") -> None:
        print(f"  {'ok    ' if holds else 'FAILED'} {claim}", flush=True)
        if not holds and detail:
            self.note(detail)
        self.failed |= not holds

    def tally(self, claim: str, total: int, exceptions: Sequence[str], share: float = 1.0) -> None:
        """Fails if less than `share` of `total` hold, or if there was nothing to count."""
        held = total - len(exceptions)
        percent = f" ({100 * held / total:.2f}%)" if exceptions and total else ""
        self.expect(f"{held} of {total}{percent} {claim}", total > 0 and held >= share * total)
        for exception in exceptions[:LISTED]:
            self.note(exception)
        if len(exceptions) > LISTED:
            self.note(f"and {len(exceptions) - LISTED} more")

    def has(self, oracle: Oracle) -> bool:
        """Says so, once, if the oracle is not installed."""
        if not oracle.installed() and oracle.name not in self.missing:
            self.missing.add(oracle.name)
            print(f"  NOT CHECKED: {oracle.name} is not installed; {oracle.remedy}", flush=True)
        return oracle.name not in self.missing

    def finish(self) -> NoReturn:
        sys.exit(1 if self.failed else NOT_FULLY_CHECKED if self.missing else 0)
