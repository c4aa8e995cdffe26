"""What a process that runs the engine sets for itself."""

import gc
import os


def tune_process() -> None:
    """Call before NumPy loads."""
    # The matrices are small, so more threads only fight over the cores.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # A run holds millions of small objects and makes few cycles: searching them took a quarter of its time.
    gc.set_threshold(100_000, 10, 100)
