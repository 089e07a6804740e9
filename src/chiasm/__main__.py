"""`python -m chiasm` is the `chiasm` command."""

from chiasm.cli.main import main

main()
