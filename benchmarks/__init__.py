"""Measurements on a labelled corpus. Each takes the corpus's path as an argument."""

from webextract.threads import pin_blas_to_one_thread

pin_blas_to_one_thread()
