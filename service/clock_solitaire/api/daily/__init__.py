"""The daily deal, and how a group has fared with it."""
