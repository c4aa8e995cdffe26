"""What must hold once the faults have stopped."""

import time
from collections.abc import Sequence

from benchmarks.faults.saboteur import kill_workers
from benchmarks.faults.shop import Shop
from benchmarks.faults.user import CRASHED, User
from benchmarks.servers.installation import Installation

_NEVER = {
    "runs hang": "SELECT id FROM projects_run WHERE state IN ('queued', 'running')",
    "jobs hang": "SELECT id FROM jobs_job WHERE state <> 'ended'",
    "tables have another number of rows than they say": """
        SELECT id FROM projects_run run WHERE state = 'done' AND NOT is_dropped
        AND row_count <> (SELECT count(*) FROM projects_row WHERE run_id = run.id)""",
    "records are stored twice": """
        SELECT source_id FROM projects_record GROUP BY source_id, position HAVING count(*) > 1""",
    "linked pages are stored twice": """
        SELECT project_id FROM projects_linkedpage WHERE until_run IS NULL
        GROUP BY project_id, address HAVING count(*) > 1""",
    "pages are stored twice": """
        SELECT project_id FROM projects_snapshot GROUP BY project_id, url HAVING count(*) > 1""",
}


def audit(installation: Installation, users: Sequence[User]) -> list[str]:
    problems = [f"{len(found)} {what}." for what, sql in _NEVER.items() if (found := installation.query(sql))]
    for user in users:
        stored = {each["id"] for each in user.ask("GET", f"{user.path}/corrections")["items"]}
        if lost := set(user.corrections) - stored:
            problems.append(f"The corrections {sorted(lost)} were acknowledged, and are gone.")
        if user.table() != user.expected:
            problems.append(f"The table of project {user.path} has changed since.")
    return problems


def stop_a_crashing_job(installation: Installation, shop: Shop, deadline: float) -> list[str]:
    """Kills the worker whenever it asks for one page."""
    user, attempts = User(installation, shop, 10**6, deadline), 0
    user.create("stall")
    while user.ask("GET", user.path)["state"] in ("queued", "running") and time.monotonic() < deadline:
        if shop.stalled.acquire(timeout=0.3):
            attempts += 1
            kill_workers(installation, "fetch")
    run = user.finished_run()
    is_stopped = attempts == 3 and run["state"] == "failed" and CRASHED in run["sources"][0]["error"]
    return (
        [] if is_stopped else [f"A job that always crashes ended {run['state']} after {attempts} attempts."]
    )
