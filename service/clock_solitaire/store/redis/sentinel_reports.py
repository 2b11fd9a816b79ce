"""What each sentinel reports of a master and its replicas, and what they say together."""

import math
from typing import Any, NamedTuple

import redis

from .candidates import Address, Candidates, SentinelList

Replica = dict[str, Any]  # one entry of SENTINEL REPLICAS

_PROMOTING = ("select_slave", "send_slaveof_noone", "wait_promotion")
_NO_MAJORITY = (
    "is down, but too few of the {} known sentinels answer to be sure of that. If some of them "
    "are gone for good, run SENTINEL RESET on the others"
)
_NO_LINK = "is up, but has no link to the master. Check its masterauth and its log"


class View(NamedTuple):
    """What the sentinels say together."""

    master: Address
    is_promoting: bool
    replicas: frozenset[Address]
    candidates: Candidates


class Report(NamedTuple):
    """What one sentinel says."""

    epoch: int  # goes up with each promotion
    is_promoting: bool
    master: Address
    sentinels: int
    replicas: list[Replica]
    hidden_replicas: int


def ask(sentinel: redis.Redis, name: str) -> Report:
    # redis-py parses this reply only under its old name, which a sentinel's user may not have.
    sentinel.set_response_callback(
        "SENTINEL REPLICAS", sentinel.response_callbacks["SENTINEL SLAVES"]
    )
    questions = sentinel.pipeline(transaction=False)
    questions.execute_command("SENTINEL MASTER", name)
    # Unlike SENTINEL MASTER, this names the new master as soon as it has been promoted.
    questions.execute_command("SENTINEL GET-MASTER-ADDR-BY-NAME", name)
    questions.execute_command("SENTINEL REPLICAS", name)
    group, (host, port), replicas = questions.execute()
    return Report(
        epoch=group["config-epoch"],
        is_promoting=group.get("failover-state") in _PROMOTING,
        master=(host.decode(), port),
        sentinels=group["num-other-sentinels"] + 1,
        replicas=replicas,
        hidden_replicas=group["num-slaves"] - len(replicas),
    )


def combine(reports: list[Report]) -> View:
    latest = max(reports, key=lambda report: (report.epoch, report.is_promoting))
    current = [report for report in reports if report.epoch == latest.epoch]
    replicas = [replica for report in current for replica in report.replicas]
    # A minority may be cut off along with the master, while the others promote a replica.
    is_majority = 2 * len(reports) > latest.sentinels
    promotable = _promotable(replicas, is_majority)

    ruled_out = _addresses(replicas) - _addresses(promotable)
    linked = [replica for replica in replicas if _is_linked(replica)]
    sentinel_list = SentinelList(
        promotable=_addresses(promotable),
        ruled_out=ruled_out,
        ruled_out_but_linked=ruled_out & _addresses(linked),
        hidden=max(report.hidden_replicas for report in current),
    )
    # One server may be listed under both its name and its address, but it has one run id.
    servers = {replica["runid"]: replica for replica in promotable if _is_following(replica)}
    descriptions = sorted(_describe(replica, latest.sentinels) for replica in servers.values())
    candidates = Candidates(len(servers), tuple(descriptions), sentinel_list)
    return View(latest.master, latest.is_promoting, _addresses(replicas), candidates)


def _promotable(replicas: list[Replica], is_majority: bool) -> list[Replica]:
    eligible = [replica for replica in replicas if _is_eligible(replica)]
    if is_majority:
        eligible = [replica for replica in eligible if not replica["is_sdown"]]
    # Sentinel chooses by the lowest priority first, and only then by who is most up to date.
    priorities = [replica["slave-priority"] for replica in eligible if _is_following(replica)]
    lowest = min(priorities, default=math.inf)
    return [replica for replica in eligible if replica["slave-priority"] <= lowest]


def _is_eligible(replica: Replica) -> bool:
    """Sentinel passes over a replica of priority 0, and one that has long lost its master."""
    is_stale: bool = replica["master-link-down-time"] > 10 * replica["down-after-milliseconds"]
    return replica["slave-priority"] > 0 and not is_stale


def _is_following(replica: Replica) -> bool:
    """A former master is listed among the replicas before it has become one."""
    return bool(replica["runid"]) and replica["role-reported"] == "slave"


def _is_linked(replica: Replica) -> bool:
    return replica["master-link-status"] == "ok" and not replica["is_sdown"]


def _describe(replica: Replica, sentinels: int) -> str:
    if replica["is_sdown"]:
        state = _NO_MAJORITY.format(sentinels)
    elif _is_linked(replica):
        state = "could be promoted"
    else:
        state = _NO_LINK
    return f"The replica {replica['ip']}:{replica['port']} {state}."


def _addresses(replicas: list[Replica]) -> frozenset[Address]:
    return frozenset((replica["ip"], replica["port"]) for replica in replicas)
