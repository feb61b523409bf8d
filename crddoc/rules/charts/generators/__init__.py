"""What each generator of documentation would write from a values.yaml. None is ever run."""
