from crddoc.cli.main import main

raise SystemExit(main())
