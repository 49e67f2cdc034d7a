"""Deciding: criteria, blocklists, duplicates and the final verdict."""
