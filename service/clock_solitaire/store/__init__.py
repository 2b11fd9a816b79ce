"""Everything that knows Redis. docs/architecture.md describes what is stored."""
