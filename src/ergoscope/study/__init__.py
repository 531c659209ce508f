"""The stored study and its inputs."""
