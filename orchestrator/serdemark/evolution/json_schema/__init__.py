"""The reference verdict on two JSON Schemas or OpenAPI documents."""
