"""Whether the API server installs the project's CRDs. `crddoc.schema.server` knows what it asks."""
