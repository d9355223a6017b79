import sys

from hiddenroles.cli import main

sys.exit(main())
