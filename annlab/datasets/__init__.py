"""Data to learn from. All of it ships with annlab or is generated on the spot."""

from annlab.datasets.dataset import Dataset, standardise
from annlab.datasets.tables import penguins
from annlab.datasets.toys import clouds, logic_gate

__all__ = ["Dataset", "clouds", "logic_gate", "penguins", "standardise"]
