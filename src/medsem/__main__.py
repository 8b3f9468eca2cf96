from medsem.cli.main import main

main()
