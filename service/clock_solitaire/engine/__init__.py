"""The game itself: standard library only, with no I/O, clock or entropy."""
