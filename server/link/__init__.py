"""The page that a personal link opens. Its address is all that a translator needs, so it has no login and no cookie."""

from .views import blueprint

__all__ = ["blueprint"]
