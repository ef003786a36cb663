from tandem_bringup.cli import main

main()
