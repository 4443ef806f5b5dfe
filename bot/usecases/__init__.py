"""What the product does, whichever front end asks."""
