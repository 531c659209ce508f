"""Reading other software's files. Units, axes and names are converted here, once."""
