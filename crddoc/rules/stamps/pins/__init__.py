"""The versions that the repository gives other people's software, by where it gives them."""
