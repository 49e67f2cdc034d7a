"""Where the images' bytes come from: the web, a manifest, tar files or img2dataset."""
