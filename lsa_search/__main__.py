from lsa_search.cli import main

main()
