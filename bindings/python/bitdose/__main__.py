"""`python -m bitdose` is the command `bitdose`."""

from bitdose_command import main

if __name__ == "__main__":
    main()
