"""What the API server refuses to install, as far as that needs no CEL compiler."""
