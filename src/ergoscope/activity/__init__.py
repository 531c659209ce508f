"""Learning a job's steps from labelled recordings, and finding them in new ones."""
