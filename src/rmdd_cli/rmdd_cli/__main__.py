"""`python -m rmdd_cli` is `rmdd`."""

import sys

from rmdd_cli.main import main

sys.exit(main())
