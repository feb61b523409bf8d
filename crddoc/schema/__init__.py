"""OpenAPI schemas: walking them, comparing them, and what the API server makes of them."""
