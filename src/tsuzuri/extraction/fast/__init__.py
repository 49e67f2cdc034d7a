"""The fast engine. Two small networks judge each text block and then each image, and a few rules overrule them.

`benchmarks/train_extraction.py` trains the networks.
"""
