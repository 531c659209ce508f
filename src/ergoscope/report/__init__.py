"""What people read and watch: the report, its pictures, and the annotated video."""
