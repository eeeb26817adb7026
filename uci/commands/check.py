"""Tries on a UCI engine what the specification and real GUIs require: stop, pondering, clocks, long games.

Each failure is shown with its lines: > sent, < received, ! on the engine's stderr. A warning is for what
few GUIs would notice, and leaves the exit status at 0.

examples:
  coachwhip check ./my-engine
  coachwhip check "engine.py Hash=1" --only stop ponder-hit
"""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial

from coachwhip.engine.runtime.jobs import Workers, local_workers, run_in_order
from coachwhip.uci.check.attempt import Finding, attempt
from coachwhip.uci.check.cases import CASES, Case
from coachwhip.uci.cli.arguments import Arguments, Parser, add_threads, real_number
from coachwhip.uci.cli.context import Context
from coachwhip.uci.client.spec import Spec, parse_spec

LABELS = {"passed": "ok", "failed": "FAILED", "warned": "warning", "skipped": "skipped"}


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("engine", metavar="ENGINE", help="its command line, then any Name=Value options")
    add(
        "--only",
        nargs="+",
        choices=[case.name for case in CASES],
        metavar="CASE",
        help="try just these cases",
    )
    add(
        "--margin",
        type=real_number(0, 3600),
        default=0.0,
        metavar="SECONDS",
        help="more time for every answer, for a slow engine or machine",
    )
    add("--json", action="store_true")
    add_threads(parser)


def _findings(
    cases: list[Case], spec: Spec, margin: float, workers: Workers, context: Context
) -> Iterator[Finding]:
    """The first case is the handshake, without which no other can be tried."""
    first, *others = (partial(attempt, case, spec, margin) for case in cases)
    for handshake in run_in_order([first], workers, context.stop):
        yield handshake
        if handshake.result == "passed":
            yield from run_in_order(others, workers, context.stop)


def _describe(case: Case, finding: Finding) -> str:
    details = [finding.reason, *finding.transcript] if finding.reason else []
    heading = f"{LABELS[finding.result]:<9}{case.name:<16}{case.rule}"
    return "\n".join([heading, *(f"{'':<9}{line}" for line in details)])


def run(arguments: Arguments, context: Context) -> int:
    spec = parse_spec(arguments.engine)
    cases = [CASES[0], *(case for case in CASES[1:] if not arguments.only or case.name in arguments.only)]
    findings: dict[str, Finding] = {}
    with local_workers(arguments.threads) as workers, context.progress("check") as progress:
        for case, finding in zip(
            cases, _findings(cases, spec, arguments.margin, workers, context), strict=False
        ):
            findings[case.name] = finding
            if not arguments.json:
                context.say(_describe(case, finding))
            progress(len(findings), len(cases))
    if context.stop.is_set():
        context.remark("Stopped: the result is partial")
    name = next((finding.engine for finding in findings.values() if finding.engine), spec.name)
    results: Counter[str] = Counter(finding.result for finding in findings.values())
    counts = {result: results[result] for result in LABELS} | {"untried": len(cases) - len(findings)}
    if arguments.json:
        rows = [
            {"case": case, "result": found.result, "reason": found.reason, "lines": found.transcript}
            for case, found in findings.items()
        ]
        context.say(json.dumps({"engine": name, **counts, "cases": rows}))
    else:
        context.say(
            f"\n{name}: " + ", ".join(f"{count} {result}" for result, count in counts.items() if count)
        )
    return 1 if results["failed"] else 0
