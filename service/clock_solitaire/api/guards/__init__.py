"""Guards: decorators that each check one thing about a request, and document that they do.

They run from the top down, so a route lists them in the order in which the API promises
its checks: the request's form, then the rate limit, then the token.
"""
