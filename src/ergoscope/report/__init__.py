"""The HTML report and the annotated video."""
