"""Many recordings at once: their manifest, the workers, and the ranking of the jobs."""
