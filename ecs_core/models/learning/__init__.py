"""What every model learns from and is scored on, and the loop that trains both networks."""
