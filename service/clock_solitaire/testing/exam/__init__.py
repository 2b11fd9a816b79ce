"""The exam: the faults that it sets, the checks that judge a journal, and the report."""
