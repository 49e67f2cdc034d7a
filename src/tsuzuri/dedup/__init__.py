"""Comparing the run's cleaned texts with one another, and with those of other corpora.

likeness, copies       what makes one page a copy of another
keys                   the hashes on which texts meet, and the check of those that share one
groups, duplicates     the run's own copies, and which of them stays
references             the copies of given texts, for `withdrawals` and `corpora`
ids                    an id of its own for each document
"""
