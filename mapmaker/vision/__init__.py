"""From an image's reference to its pixels, and from pixels to features."""
