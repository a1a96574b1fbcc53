"""Time infogain beside its peers, check the answers, and rewrite docs/performance.md."""

import argparse
import logging
import sys
import time
from fnmatch import fnmatch

from benchmarks import page
from benchmarks.harness import Job, Row, guarded
from benchmarks.jobs import JOBS


def run(jobs: list[Job], scale: float) -> int:
    results: dict[str, list[Row]] = {}
    logging.disable(logging.INFO)  # the peers' chatter
    print(*page.HEADER, sep="\n")
    for job in jobs:
        start = time.perf_counter()
        results[job.name] = []
        for row in guarded(job.about, job.run, scale):
            results[job.name].append(row)
            print(page.line(job, row), flush=True)
        print(f"{job.name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
        if scale == 1:
            page.write(JOBS, results)  # after each job, so that an interrupted run loses little

    def jobs_with(verdict: str) -> list[str]:
        return [name for name, rows in results.items() if any(r.verdict == verdict for r in rows)]

    for verdict in ("MISSED", "WRONG", "FAILED"):
        if names := jobs_with(verdict):
            print(f"{verdict}: {' '.join(names)}", file=sys.stderr)
    return 1 if jobs_with("WRONG") or jobs_with("FAILED") else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="names, or patterns like 'rank-*'")
    parser.add_argument("--list", action="store_true", help="show the jobs and how long they take")
    parser.add_argument(
        "--scale", type=float, default=1, help="share of the rows; a trial never writes the page"
    )
    options = parser.parse_args()
    if not options.scale > 0:
        parser.error("--scale must be above 0")
    patterns = options.jobs or ["*"]
    for pattern in patterns:
        if not any(fnmatch(job.name, pattern) for job in JOBS):
            parser.error(f"no job matches {pattern!r}; see --list")
    jobs = [job for job in JOBS if any(fnmatch(job.name, pattern) for pattern in patterns)]
    if not options.list:
        return run(jobs, options.scale)
    for job in jobs:
        print(f"{job.name:20}{job.seconds:4} s  {job.about}")
    print(f"About {sum(job.seconds for job in jobs) / 60:.1f} minutes on two cores.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
