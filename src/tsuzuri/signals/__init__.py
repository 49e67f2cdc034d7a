"""Measuring: numbers that describe a document or an image. Recipes decide what they mean.

Each family of signals is one module here that holds a `family.Family`. `catalogue` finds them by importing every
module, on every start, so a module imports what is heavy only where it measures.
"""
