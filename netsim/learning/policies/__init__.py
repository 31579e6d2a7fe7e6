"""What a policy sees, does and earns, and how a trained one becomes a controller."""
