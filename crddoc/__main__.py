"""`python -m crddoc`."""

from crddoc.cli.main import main

main()
