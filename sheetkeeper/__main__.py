import sys

from sheetkeeper.cli import main

sys.exit(main())
