"""Judging a client. Each check is a pure function of the journal, and reads it once or twice."""
