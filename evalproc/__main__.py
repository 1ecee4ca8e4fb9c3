from evalproc.cli import main

main()
