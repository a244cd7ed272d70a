"""What is peculiar to each producer."""
