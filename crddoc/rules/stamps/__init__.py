"""What comments say about other people's software, and the versions that the repository pins."""
