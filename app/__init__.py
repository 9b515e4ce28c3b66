"""Quality control for crowd work."""
