"""Time and memory of loading your own data, at a usual size and ten times that. It runs on Linux.

    python -m benchmarks.own_data

Each load gets a new process. Memory is the growth of its peak resident size. The last column times
pandas, or Pillow, merely reading the same files, with none of the preparation.
"""

import csv
import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from PIL import Image

import annlab as ann
from annlab.datasets.parcels import parcel_columns
from annlab.sheets import MAX_BYTES


def table(path, n):
    columns = parcel_columns(n)
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([float(cell) if cell[:1].isdigit() else cell for cell in row])
        return book.save(path)
    european = "commas" in path.name
    with path.open("w", newline="") as file:
        rows = ([cell.replace(".", ",") for cell in row] for row in rows) if european else rows
        csv.writer(file, delimiter=";" if european else ",").writerows(rows)


def photographs(folder, n):
    rng = np.random.default_rng(0)
    for i in range(n):
        path = folder / str(i % 4) / f"{i}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        pixels = rng.integers(0, 256, (48, 64, 3), np.uint8)
        Image.fromarray(pixels).resize((640, 480), Image.Resampling.BILINEAR).save(path)


def oversized(path, n):
    path.write_bytes(b"1,2\n" * (n // 4))


def only_read(path):
    if path.is_dir():
        for file in path.rglob("*.jpg"):
            with Image.open(file) as image:
                image.load()
    elif path.suffix == ".xlsx":
        pd.read_excel(path, engine="calamine")
    else:
        pd.read_csv(path, **({"sep": ";", "decimal": ","} if "commas" in path.name else {}))


def peak_megabytes():
    """Unlike `getrusage`, this doesn't start from the parent process's peak."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def measure(label, path):
    datasets, before, start = ann.datasets, peak_megabytes(), time.perf_counter()
    try:
        datasets.from_images(path) if path.is_dir() else datasets.from_table(path, "arrived")
    except ValueError as error:
        assert "the limit is" in str(error)
        label += ": refused"
    middle, memory, reading = time.perf_counter(), peak_megabytes() - before, ""
    if not label.endswith("refused"):
        only_read(path)
        reading = f"{time.perf_counter() - middle:.2f}"
    print(f"| {label} | {middle - start:.2f} | {memory:.0f} | {reading} |", flush=True)


CASES = [
    ("CSV, {:,} rows of 9", "plain.csv", table, [10_000, 100_000, 550_000]),
    ("CSV with decimal commas, {:,} rows of 9", "commas.csv", table, [10_000, 100_000]),
    ("xlsx, {:,} rows of 9", "book.xlsx", table, [10_000, 100_000]),
    ("{:,} JPEGs of 640 × 480, to 32 × 32", "photographs", photographs, [300, 3000]),
    ("CSV of {:,} bytes", "huge.csv", oversized, [MAX_BYTES // 2, 2 * MAX_BYTES]),
]

if __name__ == "__main__":
    print("| Data | Seconds | MB | Reading alone, seconds |\n|-|-|-|-|", flush=True)
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, context.Pool(1, maxtasksperchild=1) as pool:
        for label, name, write, sizes in CASES:
            for n in sizes:
                write(path := Path(scratch, f"{n}-{name}"), n)
                pool.apply(measure, (label.format(n), path))
