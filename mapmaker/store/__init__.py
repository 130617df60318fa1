"""The atlas folder, caches and downloads."""
