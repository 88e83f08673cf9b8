"""`python -m annlab` is the `annlab` command."""

from annlab.cli import main

raise SystemExit(main())
