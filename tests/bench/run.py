"""Measures Sluice beside its peers and prints the results as Markdown. Progress goes to standard error."""

import argparse
import signal
import sys
from pathlib import Path

from runner import (client_suite, data_suite, file_suite, http_suite, operator_suite, redis_suite, report,
                    service_suite, tls_suite, ways_suite)
from runner.errors import BenchError
from runner.machine import Machine
from runner.model import Plan, Suite

SUITES: list[Suite] = [http_suite.SUITE, file_suite.SUITE, service_suite.SUITE, operator_suite.SUITE,
                       redis_suite.SUITE, ways_suite.SUITE, client_suite.SUITE, tls_suite.SUITE, data_suite.SUITE]


def parse_plan() -> Plan:
    scenarios = [name for suite in SUITES for name in suite.scenarios]
    contestants = list(dict.fromkeys(name for suite in SUITES for name in suite.contestants))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder with bench-server and bench-load")
    for flag, names in (("--scenarios", scenarios), ("--contestants", contestants)):
        parser.add_argument(flag, nargs="+", choices=names, default=names, metavar="NAME",
                            help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="turns for each contestant (default: %(default)s)")
    parser.add_argument("--seconds", type=float, default=1, help="length of a turn (default: %(default)s)")
    given = parser.parse_args()
    if given.rounds < 1 or not 0.1 <= given.seconds <= 600:
        parser.error("--rounds must be at least 1, and --seconds from 0.1 to 600")
    return Plan(given.bin.resolve(), given.scenarios, given.contestants, given.rounds, given.seconds)


def run(plan: Plan) -> None:
    machine = Machine.claim()
    versions: list[str] = []
    results = []
    for suite in SUITES:
        for result in suite.run(plan, machine, versions):
            print(report.scenario_table(result), flush=True)
            results.append(result)
    if not results:
        raise BenchError("none of those contestants takes part in those scenarios")
    print(report.summary(results, plan, machine, versions))


def main() -> int:
    # Leaving through an exception lets every server be stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(parse_plan())
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
