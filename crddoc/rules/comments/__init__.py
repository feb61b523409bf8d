"""Text and markers in API comments that do not do what their author meant."""
