"""A real browser steps through an exported page with the arrow keys, and loads nothing else."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from support import program
from support.report import Report

TOUR = Path(__file__).parents[2] / "share/examples/tour.mlir"
NOTE = "</script><img src=x onerror=\"document.title='run'\"> & <!-- café"
SHOWN = "[...document.querySelectorAll('section')].filter(each => each.offsetHeight)"


class Browser:
    """Speaks the DevTools protocol, for which Chromium takes descriptors 3 and 4."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec timeout 120 "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh",
             "chromium", "--headless", "--no-sandbox", "--remote-debugging-pipe",
             "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
             f"--user-data-dir={program.scratch() / 'browser'}", "--window-size=1440,900"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        attached = self.call("Target.attachToTarget", flatten=True, **target)
        self.session = {"sessionId": attached["sessionId"]}

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 16)
            if not more:
                raise EOFError("the browser has ended")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            self.events.append(message)
        return message["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path) -> None:
        for domain in ("Page", "Network", "Runtime"):
            self.call(f"{domain}.enable")
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())

    def evaluate(self, expression: str) -> Any:
        return self.call("Runtime.evaluate", expression=expression,
                         returnByValue=True)["result"].get("value")

    def press(self, key: str) -> Any:
        """Gives the headings that are then in sight."""
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        return self.evaluate(f"{SHOWN}.map(each => each.querySelector('h1').textContent)")

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.wait()


def main() -> None:
    report = Report()
    if not shutil.which("chromium"):
        report.expect("chromium is installed", False, "apt-get install chromium")
        report.finish()
    page = program.scratch() / "tour.html"
    program.batch(TOUR.read_text(), "step", f"note {NOTE}", "run", f"export html {page}")
    steps = ["opened <stdin>", "stablehlo.compose %nhwc", "stablehlo.conv-operand %conv",
             "stablehlo.conv-result %nchw"]
    keys = [("ArrowLeft", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowRight", 3),
            ("ArrowRight", 3), ("ArrowLeft", 2), ("Home", 0), ("End", 3), ("PageUp", 2),
            ("ArrowLeft", 1)]
    browser = Browser()
    browser.open(page)
    report.tally("keys show the right step, and only that", len(keys),
                 [f"{key}: {shown}" for key, step in keys
                  if (shown := browser.press(key)) != [steps[step]]])
    report.expect("a note with </script> and markup is shown as it was typed",
                  browser.evaluate(f"{SHOWN}[0].querySelector('.note').innerText") == NOTE
                  and browser.evaluate("document.title") == "<stdin>")
    requests = [each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")]
    report.expect("the page asks for nothing else, and throws no error",
                  requests == [page.as_uri()] and not browser.seen("Runtime.exceptionThrown"),
                  " ".join(requests))
    browser.close()
    report.finish()


if __name__ == "__main__":
    main()
