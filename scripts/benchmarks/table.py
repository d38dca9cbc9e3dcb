"""Prints the rows of the groups named. A group is a file in groups/ with a function `rows`, which
also checks that both sides did the same work."""

import sys
import time
from importlib import import_module

from measure import row


def main() -> None:
    row("work", "permscope", "peer", "ratio")
    row(*["---"] * 4)
    for name in sys.argv[1:]:
        start = time.perf_counter()
        import_module(f"groups.{name}").rows()
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
