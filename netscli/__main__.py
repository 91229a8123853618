from netscli.cli.main import main

main()
