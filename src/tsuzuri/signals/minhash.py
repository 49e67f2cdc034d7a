"""A short signature of a text. The share of positions at which two signatures agree estimates their Jaccard index."""

PERMUTATIONS = 128
_SHINGLE = 5
_SEED = 1


def signature(text: str) -> bytes:
    """MinHash of the character 5-grams, as 128 little-endian 16-bit numbers. A shorter text is one shingle."""
    import numpy as np
    from rensa import RMinHash

    from tsuzuri.text.arrays import code_points, window_hashes

    shingles = window_hashes(code_points(text.ljust(_SHINGLE, "\0")), _SHINGLE)
    [row] = RMinHash.digest_matrix_from_flat_token_hashes(shingles, [0, len(shingles)], PERMUTATIONS, _SEED).to_rows()
    # The high bits of a minimum are mostly zero, so the low ones are kept.
    return np.array(row, np.uint32).astype("<u2").tobytes()
