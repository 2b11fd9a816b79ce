"""Reading a fault's name, which may end in a time, as `slow=1200` does.

The command imports this file, so it must import nothing that creates the service's metrics.
"""


def kind_of(fault: str | None) -> str:
    return (fault or "").partition("=")[0]


def seconds_of(fault: str) -> float:
    return int(fault.partition("=")[2]) / 1000


def in_words(fault: str) -> str:
    """A fault's name, with any time in it spelt out."""
    if kind_of(fault) == "slow":
        return f"a delay of {seconds_of(fault):g} seconds"
    if kind_of(fault) == "outage":
        return f"an outage of {seconds_of(fault):g} seconds"
    return fault
