"""The parts of a report: tables, methods paragraph, HTML page and labelled video."""
