"""`compare` and `trace` on real models, beside the time it takes to read or compile them."""

import re
from pathlib import Path

from measure import PEER, PERMSCOPE, capture, duration, in_turn, material, require, row, seconds_of

LLAMA = "buddy-mlir/BuddyLlama--llama_annotation.mlir"
MODELS = {"Llama": LLAMA, "MobileBERT": "iree/2023-mobilebert.mlir",
          "TOSA ResNet-18": "buddy-mlir/DLModel--ResNet-18.mlir"}
# A permutation, the name of its transpose, and the shape of the result.
TRANSPOSES = {
    LLAMA: r"dense<\[(?P<axes>1, 0)\]> : tensor<2xi32>.*\n *(?P<name>%\w+) = tosa\.transpose "
           r".*-> tensor<(?P<shape>.*)xf32>",
    "models/resnet18-nchw.mlir": r"(?P<name>%\w+) = stablehlo\.transpose %\w+, "
                                 r"dims = \[(?P<axes>[\d, ]+)\] : .*-> tensor<(?P<shape>.*)xf32>",
}
PLACES = 10
PIPELINE = ("--pass-pipeline=builtin.module(canonicalize,cse,"
            "func.func(tosa-to-linalg-named,tosa-to-linalg))")


def reading(model: Path) -> list[str | Path]:
    return [PERMSCOPE, "opt", model, "--patterns", "none"]


def right_rows(name: str, model: Path) -> None:
    results = {"sink": capture([PERMSCOPE, "opt", model, "--patterns", "sink"]).stdout,
               "best": capture([PERMSCOPE, "batch", model, "-e", "best", "-e", "print"]).stdout}
    for how, text in results.items():
        after = Path("after.mlir")
        after.write_text(text)
        ours, read = in_turn([[PERMSCOPE, "compare", model, after], reading(model)], 3)
        row(f"`compare`, {name} after `{how}`: equal", ours, f"`opt --patterns none`: {read}",
            f"{ours.seconds / read.seconds:.0f} times the time")


def mutants(text: str, pattern: str) -> list[tuple[str, str]]:
    """Each swaps two axes of equal extent in one transpose, and comes with that op's name."""
    places: list[tuple[re.Match[str], list[str]]] = []
    for op in re.finditer(pattern, text):
        axes, shape = op["axes"].split(", "), op["shape"].split("x")
        pairs = [(i, j) for j in range(len(axes)) for i in range(j) if shape[i] == shape[j] != "1"]
        for i, j in pairs[:1]:
            axes[i], axes[j] = axes[j], axes[i]
            places.append((op, axes))
    return [(op["name"], text[:op.start("axes")] + ", ".join(axes) + text[op.end("axes"):])
            for op, axes in places[::len(places) // PLACES][:PLACES]]


def wrong_row(model: Path, pattern: str) -> None:
    after, output = Path("after.mlir"), Path("output")
    times: list[float] = []
    for name, text in mutants(model.read_text(), pattern):
        after.write_text(text)
        times.append(seconds_of([PERMSCOPE, "compare", model, after], output, statuses=(1,)))
        require(f"they part at {name} " in output.read_text(), f"compare does not name {name}")
    (read,) = in_turn([reading(model)], 3)
    row(f"`compare`, {model.stem} with a wrong permutation, the slowest of {len(times)}: "
        "different, at that op", duration(max(times)), f"`opt --patterns none`: {read}",
        f"{max(times) / read.seconds:.0f} times the time")


def trace_row(layers: list[Path]) -> None:
    log = Path("passes.log")
    pairs: list[tuple[float, float]] = []
    for layer in layers:
        passes: list[str | Path] = [PEER, layer, PIPELINE, "--mlir-disable-threading"]
        log.write_text(capture([*passes, "--mlir-print-ir-before-all",
                                "--mlir-print-ir-after-all"]).stderr)
        ours, peer = in_turn([[PERMSCOPE, "trace", log], passes], 1)
        pairs.append((ours.seconds, peer.seconds))
    ours_seconds, peer_seconds = max(pairs, key=lambda pair: pair[0] / pair[1])
    row(f"`trace`, the worst of {len(layers)} BuddyNext layers: every pass equal",
        duration(ours_seconds), f"{PEER} running the passes: {duration(peer_seconds)}",
        f"{ours_seconds / peer_seconds:.1f} times the time")


def rows() -> None:
    folder = material("`compare` and `trace` on real models")
    if not folder:
        return
    corpus = folder / "corpus"
    for name, path in MODELS.items():
        right_rows(name, corpus / path)
    for path, pattern in TRANSPOSES.items():
        wrong_row(corpus / path, pattern)
    trace_row(sorted(corpus.glob("buddy-mlir/BuddyNext*.mlir")))
