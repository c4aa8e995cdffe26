"""Measurements on a labelled corpus. Each takes the corpus's path as an argument."""

from webextract.tuning import tune_process

tune_process()
