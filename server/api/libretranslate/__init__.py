"""LibreTranslate's protocol, under /libretranslate/NAME for each project and each group of siblings."""

from .routes import blueprint

__all__ = ["blueprint"]
