"""What can go wrong at MAL or AniList. No message holds an address, a client id or a reply's text."""

from data.errors import AniPartyError, InputError


class ServiceError(AniPartyError):
    """The service failed, and asking again later may work."""


class ServiceDownError(ServiceError):
    """No answer, a server error, a maintenance page, or a reply that broke off."""


class PageMissingError(ServiceDownError):
    """A 404 that is not the site's own, so the page may be there later."""


class UnreadableReplyError(ServiceError):
    """A reply without the expected shape, which must never pass for an empty result."""

    def __init__(self, message: str = "The reply is not in the expected form.") -> None:
        super().__init__(message)


class ThrottledError(ServiceError):
    """The service wants fewer requests for a while."""

    def __init__(self, message: str = "Too many requests were sent.", seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds  # how long to stay away; 0 when not known


class NotFoundError(AniPartyError):
    """MAL says that there is no such title, season or page."""


class BudgetSpentError(AniPartyError):
    """An errand has sent as many requests as it was allowed."""


class BadClientIdError(InputError):
    """MAL does not know the client id."""


class AccountNameError(InputError):
    """What was typed cannot name an account."""


class ExportError(InputError):
    """A file is not a whole anime list export within the limits."""


class ListUnavailableError(InputError):
    """The service answered, and this account has no list that can be used."""


class ListPrivateError(ListUnavailableError):
    """The owner hides the list."""


class UnknownUserError(ListUnavailableError):
    """Nobody has this name."""


class PrivateOrUnknownError(ListUnavailableError):
    """MAL's website gives one answer for both."""


class UnexplainedRefusalError(PrivateOrUnknownError):
    """A bare 403, which the website may give for a private list and for a block."""


class EmptyListError(ListUnavailableError):
    """The list holds no title that MAL knows."""


class ListTooLongError(ListUnavailableError):
    """The list cannot be had whole."""
