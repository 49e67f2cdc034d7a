"""What can be known only over the whole run: which copies stay, and how common an image is."""
