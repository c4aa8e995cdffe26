"""Every way to train, behind one interface: a problem goes in, and each record's fields come out."""

from collections.abc import Callable

from extraction.training.auto import train_auto
from extraction.training.base import train_base
from extraction.training.clique import train_clique
from extraction.training.problem import Fields, Problem

TRAINERS: dict[str, Callable[[Problem], Fields]] = {
    "auto": train_auto,
    "clique": train_clique,
    "base": train_base,
}
