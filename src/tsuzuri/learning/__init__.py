"""Models of what a text says, and the code that fits them: the built-in one, and a user's through `tsuzuri learn`.

`features` describes a text once, `model` turns that into probabilities, and `fitting` makes a model from labels.
"""
