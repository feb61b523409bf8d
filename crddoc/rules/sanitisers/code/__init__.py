"""From Go to steps: `statements` and `expressions` read it, and the `recorder` takes notes."""
