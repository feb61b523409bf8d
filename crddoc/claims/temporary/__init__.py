"""Comments that call something temporary and do not say what will end it."""
