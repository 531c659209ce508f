"""The pages that run in a browser. They hold no domain logic."""
