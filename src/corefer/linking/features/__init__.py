"""Named atomic features of mention pairs. Importing the package declares the built-in ones."""

from corefer.linking.features import attributes, relations, soon  # noqa: F401
