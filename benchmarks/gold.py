"""The gold rows of a task, as a label for every token."""

from benchmarks.corpus import Trial
from extraction.labels.examples import label_examples
from extraction.training.problem import Problem


def gold_labels(trial: Trial, problem: Problem) -> list[tuple[int, ...]]:
    """Each source's gold rows are matched to its records as examples would be. Other records are no field."""
    labels = [(0,) * len(entry) for entry in problem.entries]
    for listing, records in zip(problem.listings, problem.records_of, strict=True):
        gold = trial.task.gold[trial.pages.index(listing.page)]
        rows = [tuple(row[column] for column in trial.task.columns) for row in gold]
        for label in label_examples(listing.entries, records.start, rows):
            labels[label.record] = label.as_sequence(len(labels[label.record]))
    return labels
