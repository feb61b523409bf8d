"""Compares one committed copy with the CRD that its plan generates."""
