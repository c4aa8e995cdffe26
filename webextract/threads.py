"""Keeps the numerical libraries to one thread."""

import os


def pin_blas_to_one_thread() -> None:
    """Call before NumPy loads. The matrices are small, so more threads only fight over the cores."""
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
