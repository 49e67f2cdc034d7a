"""The `tsuzuri` command."""
