"""What can be known only over the whole run: copies, recurring lines, and how common an image is."""
