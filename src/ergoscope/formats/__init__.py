"""One module per file format. Units, axes and names are converted here, once."""
