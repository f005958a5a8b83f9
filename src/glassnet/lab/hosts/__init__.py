"""What carries messages to the lab's logic, and gives it time to train."""
