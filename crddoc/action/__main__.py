import sys

from crddoc.action.run import run
from crddoc.cli.main import guarded

sys.exit(guarded(run))
