"""One module or folder for each assessment method. Each defines `METHOD`, and is found by being here."""
