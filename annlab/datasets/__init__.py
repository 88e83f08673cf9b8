"""Data to learn from. It ships with annlab, is generated on the spot, or is your own."""

from annlab.datasets.arm import Arm
from annlab.datasets.curve import ripple
from annlab.datasets.dataset import Dataset, standardise
from annlab.datasets.emblems import emblems
from annlab.datasets.heart import ecg
from annlab.datasets.images import digits, fashion_mnist, mnist
from annlab.datasets.own_images import from_images
from annlab.datasets.own_table import from_table
from annlab.datasets.parcels import write_parcels
from annlab.datasets.photographs import photograph
from annlab.datasets.puzzles import first_letter, letters_reversed, next_in_alphabet
from annlab.datasets.scatter import scattered
from annlab.datasets.sun import sunspots
from annlab.datasets.tables import breast_cancer, iris, penguins
from annlab.datasets.toys import circles, clouds, hills, logic_gate, moons, ramp, spirals, xor
from annlab.datasets.words import first_names, from_words

__all__ = [
    "Arm",
    "Dataset",
    "breast_cancer",
    "circles",
    "clouds",
    "digits",
    "ecg",
    "emblems",
    "fashion_mnist",
    "first_letter",
    "first_names",
    "from_images",
    "from_table",
    "from_words",
    "hills",
    "iris",
    "letters_reversed",
    "logic_gate",
    "mnist",
    "moons",
    "next_in_alphabet",
    "penguins",
    "photograph",
    "ramp",
    "ripple",
    "scattered",
    "spirals",
    "standardise",
    "sunspots",
    "write_parcels",
    "xor",
]
