"""Compares the CRDs of two trees, and tells wording from everything else."""
