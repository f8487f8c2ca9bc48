"""Run Fogwalk from a checkout: the same as the installed `fogwalk` command."""

import sys

from fogwalk.cli import main

if __name__ == "__main__":
    sys.exit(main())
