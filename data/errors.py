"""The roots of every expected failure. Each message is one plain sentence that can be shown as it is."""


class AniPartyError(Exception):
    """Something outside the program went wrong, such as a service or the disk."""


class InputError(AniPartyError):
    """What a person typed, uploaded or configured is wrong, and they can mend it."""
