"""The parts of comparing labels: runs with a coder, and coders with each other."""
