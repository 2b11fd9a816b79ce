"""The Redis that `serve` starts when none is named: its process, data folder and backups."""
