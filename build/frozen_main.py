"""The executable's entry point."""

import sys

from coachwhip.uci.main import main

sys.exit(main())
