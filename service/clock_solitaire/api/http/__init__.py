"""What every route shares: reading a request, and writing an answer or a problem."""
