"""Finding, generating and building workers."""
