import sys

from webextract.cli import main

sys.exit(main())
