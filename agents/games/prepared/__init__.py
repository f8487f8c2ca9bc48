"""Observations in a form that is easier to learn from: for a game that has one, a module named after it."""

import pkgutil

PREPARED = tuple(module.name for module in pkgutil.iter_modules(__path__))
