from gabo.cli.main import main

main()
