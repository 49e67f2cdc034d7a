"""Keeping a user's signal apart from a built-in signal or column of the same name.

Within a run the user's is NAME__own, so that all built-in code finds what it expects. What users read has it the
other way round: theirs keeps its name, and the built-in one is builtin_NAME.
"""

from collections.abc import Collection

OWN_SUFFIX = "__own"
BUILT_IN_PREFIX = "builtin_"


def public_names(names: Collection[str]) -> dict[str, str]:
    """What users call each of a row's names.

    >>> public_names(["characters", "topic", "topic__own"])
    {'characters': 'characters', 'topic': 'builtin_topic', 'topic__own': 'topic'}
    """
    return {
        name: BUILT_IN_PREFIX + name if name + OWN_SUFFIX in names else name.removesuffix(OWN_SUFFIX) for name in names
    }
