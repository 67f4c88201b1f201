#!/usr/bin/env python3
"""The same as `kortbord manage`."""

import sys

from config.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]])
