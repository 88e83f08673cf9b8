"""A made-up table of deliveries, with the faults that real tables have. Lesson 19 finds them."""

import csv
import os
from pathlib import Path

import numpy as np


def parcel_columns(rows: int = 4000, seed: int = 0) -> dict[str, list[str]]:
    rng = np.random.default_rng(seed)
    distance, weight = rng.uniform(5, 400, rows), rng.lognormal(1, 0.7, rows)
    hour = rng.integers(6, 21, rows)
    service = rng.choice(["standard", "express"], rows, p=[0.6, 0.4])
    weather = rng.choice(["dry", "rain", "snow"], rows, p=[0.6, 0.28, 0.12])
    depot = rng.choice(["North", "South", "Island"], rows, p=[0.45, 0.4, 0.15])

    # An express van is short of time on long trips, and a standard one dawdles on short ones.
    strain = np.where(service == "express", distance - 260, 90 - distance) / 45
    midday_queue = 3.5 * np.exp(-(((hour - 13) / 2.5) ** 2))
    delay = strain + midday_queue + 2.5 * (weather == "snow") - 1.2 + rng.normal(0, 0.5, rows)
    missed_ferry = (depot == "Island") & (rng.random(rows) < 0.35)  # which no column records
    late = (delay > 0) | missed_ferry
    refund = np.where(late & (rng.random(rows) < 0.97), rng.choice([5, 8, 10], rows), 0)

    depot = np.where(rng.random(rows) < 0.05, np.char.lower(depot), depot)
    columns = {
        "parcel id": np.arange(rows) + 70_001,
        "depot": depot,
        "service": service,
        "distance (km)": distance.round().astype(int),
        "weight (kg)": np.where(rng.random(rows) < 0.04, "", weight.round(1).astype(str)),
        "hour": hour,
        "weather": weather,
        "refund": refund,
        "arrived": np.where(late, "late", "on time"),
    }
    return {name: values.astype(str).tolist() for name, values in columns.items()}


def write_parcels(path: str | os.PathLike[str], rows: int = 4000, seed: int = 0) -> Path:
    """Write the table as a new CSV file, to practise on, and return its path."""
    columns, path = parcel_columns(rows, seed), Path(path).expanduser()
    with path.open("x", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path
