"""The command line. It holds no domain logic."""
