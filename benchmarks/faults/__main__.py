"""Runs jobs while workers, the web process, Redis and PostgreSQL are killed, and tasks come twice.

    python -m benchmarks.faults [--mode embedded|team] [--jobs 100] [--minutes 20] [--lease 30] [--seed 0]

A job here is one run: a project's first, or the one that learns a correction. The exit status is 1 if a
check fails.
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

from benchmarks.faults.audit import audit, stop_a_crashing_job
from benchmarks.faults.saboteur import Saboteur
from benchmarks.faults.shop import Shop
from benchmarks.faults.user import User
from benchmarks.servers.installation import MODES, Installation

_RUNS_PER_PROJECT = 4
_USERS = 3
_RESUMES_WITHIN = 60


def run_mode(
    mode: str, jobs: int, minutes: float, lease: int, seed: int, resumes_within: float = _RESUMES_WITHIN
) -> list[str]:
    """What went wrong."""
    deadline = time.monotonic() + 60 * minutes
    work = partial(User.work, runs=_RUNS_PER_PROJECT)
    with Installation(mode, LEASE_SECONDS=lease, USER_JOBS=_USERS) as installation, Shop() as shop:
        installation.start_workers()
        users = [User(installation, shop, n, deadline) for n in range(-(-jobs // _RUNS_PER_PROJECT))]
        with Saboteur(installation, Random(seed), lease) as saboteur, ThreadPoolExecutor(_USERS) as pool:
            problems = [each for found in pool.map(work, users) for each in found]
        if not problems:
            problems = audit(installation, users) + stop_a_crashing_job(installation, shop, deadline)
        slowest = max(saboteur.resumptions, default=0)
        if slowest > resumes_within:
            problems.append(f"A killed job took {slowest:.0f} s to resume.")
        print(
            f"{mode}: {sum(user.runs for user in users)} runs, {sum(user.failures for user in users)} "
            f"clear failures; {sum(len(user.corrections) for user in users)} corrections acknowledged; "
            f"{len(saboteur.resumptions)} jobs killed, the slowest resumed in {slowest:.0f} s; faults: "
            + ", ".join(f"{name} {count}" for name, count in saboteur.counts.items()),
            flush=True,
        )
        if problems:
            print((installation.folder / "log").read_text()[-6000:], file=sys.stderr)
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--mode", choices=MODES, help="both by default")
    parser.add_argument("--jobs", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=20, help="per mode; then a run has hung")
    parser.add_argument("--lease", type=int, default=30, help="WEBEXTRACT_LEASE_SECONDS")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    modes = [args.mode] if args.mode else MODES
    problems = [p for mode in modes for p in run_mode(mode, args.jobs, args.minutes, args.lease, args.seed)]
    print("\n".join(problems) or "Every check passed.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
