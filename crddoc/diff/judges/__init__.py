"""Each module names the changes to one part of a CRD, and gives them a verdict."""
