"""`python -m formdiver.engine` is the `formdiver` command, for where pip's scripts are not on the PATH."""

from .cli import main

if __name__ == "__main__":
    main()
