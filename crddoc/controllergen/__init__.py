"""A model of controller-gen: from Go declarations to the CRD that it would write."""
