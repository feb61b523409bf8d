from crddoc.cli.main import main

main()
