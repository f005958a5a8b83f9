from glassnet.cli.app import main

main()
