"""The command behind `python3 run.py site`."""

import argparse
import sys
from pathlib import Path

from website.build import build

ROOT = Path(__file__).parents[1]


def main() -> None:
    numbers = sorted(path.name[:2] for path in ROOT.glob("lessons/*.ipynb"))
    parser = argparse.ArgumentParser("run.py site", description="Build the site in build/site.")
    parser.add_argument("only", nargs="*", metavar="LESSON", help="preview only these: 04 07")
    only = parser.parse_args().only
    for number in only:
        if number not in numbers:
            parser.error(f"there is no lesson {number}: choose from {' '.join(numbers)}")
    if not build(ROOT, ROOT / "build", only):
        sys.exit("The site was not built. Mend what is reported above, and run this again.")
    print(f"Open {(ROOT / 'build/site/index.html').as_uri()}")


if __name__ == "__main__":
    main()
