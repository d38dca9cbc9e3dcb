"""Prints a check's counts and gives its exit status."""

import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn

from .oracles import Oracle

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

    def tally(self, claim: str, total: int, exceptions: Sequence[str],
              known: Mapping[str, str] | None = None) -> None:
        """Fails on any exception, or if there was nothing to count. `known` gives the reason for
        each "NAME: ..." that is expected; one that no longer occurs fails too, so the list is exact.
        """
        known = known or {}
        names = [exception.split(": ")[0] for exception in exceptions]
        held = total - len(exceptions)
        exceptions = [*(each for each, name in zip(exceptions, names) if name not in known),
                      *(f"{name}: listed as an exception, but it holds"
                        for name in known if name not in names)]
        self.expect(f"{held} of {total} {claim}", total > 0 and not exceptions)
        for name in sorted(known.keys() & names):
            self.note(f"known: {name}: {known[name]}")
        for exception in exceptions[:LISTED]:
            self.note(exception)
        if len(exceptions) > LISTED:
            self.note(f"and {len(exceptions) - LISTED} more")

    def has(self, oracle: Oracle) -> bool:
        """Fails the check, and says so once, if the oracle is not installed."""
        if not oracle.installed() and oracle.name not in self.missing:
            self.missing.add(oracle.name)
            self.expect(f"{oracle.name} is installed", False, oracle.remedy)
        return oracle.name not in self.missing

    def finish(self) -> NoReturn:
        sys.exit(1 if self.failed else 0)
