"""The parts of a report that belong to no one method, as blocks."""
