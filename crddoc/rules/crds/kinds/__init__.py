"""Whole CRDs that should be there, or should not.

1. `orphans` finds the CRDs whose Go is gone.
2. `served` lists the kinds that should have a CRD. For one that has none, it asks `intent`.
3. `absences` says which of the `sets` lack one, and `additions` makes the edits that add it.
4. `successions` puts a renamed kind's CRD wherever the old one was.

`outputs` says where the build would put a kind's CRD.
"""
