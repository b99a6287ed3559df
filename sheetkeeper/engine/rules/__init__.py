"""What happens in play: checks with their odds, and actions."""
