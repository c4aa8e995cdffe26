"""Carries runs out: the job table, the Celery tasks and the embedded worker."""
