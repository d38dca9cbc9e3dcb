"""What the conformance checks share. A check is a script beside this folder:

    from support import corpus, oracles, program
    from support.report import Report

    report = Report()
    inputs = corpus.inputs()
    results = program.in_parallel(lambda each: program.opt(each.text, "default"), inputs)
    report.tally("inputs terminate", len(inputs),
                 [each.name for each, result in zip(inputs, results) if result.status])
    if report.has(oracles.MLIR_22):
        ...
    report.finish()
"""
