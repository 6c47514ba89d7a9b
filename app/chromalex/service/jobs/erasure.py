"""Erases a participant's answers, or a whole experiment's, with everything that was computed from them."""

from chromalex.service.experiment_datasets import COPYING_ANSWERS
from chromalex.service.jobs.runner import JobRunner
from chromalex.service.store.database import Database
from chromalex.service.store.datasets import datasets_under
from chromalex.service.store.experiments import Experiment, ExperimentStore
from chromalex.service.store.jobs import jobs_naming


def erase(
    database: Database, runner: JobRunner, experiment: Experiment, participant: int | None = None
) -> None:
    """What was made before a participant enrolled holds nothing of theirs, and stays."""
    with COPYING_ANSWERS:
        since, answers = ExperimentStore(database).rows_of(experiment, participant)
        prefix = f"{experiment.id}-"
        jobs = jobs_naming(prefix, since)
        job_ids = runner.store.ids(jobs)
        # The datasets first, so that no new job can read them; the participant last, so that after a crash
        # they are still there to erase.
        database.delete(datasets_under(prefix, since), jobs, *answers, erase=True)
    for job_id in filter(runner.running.__contains__, job_ids):
        runner.cancel(job_id)
