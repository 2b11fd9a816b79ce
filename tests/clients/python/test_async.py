import asyncio

import pytest

from clock_api import AsyncClockClient, ClockClient, ClockError


def test_it_has_the_same_methods_as_the_blocking_client():
    def methods(kind):
        return {name for name in vars(kind) if not name.startswith("_")} - {"close", "aclose"}

    assert methods(AsyncClockClient) == methods(ClockClient)


@pytest.mark.slow
def test_it_passes_the_exam(served):
    async def play():
        async with AsyncClockClient(exam.url) as client:
            game = await client.new_game()
            while game:
                try:
                    game = await client.turn(game)
                except ClockError as error:
                    game = error.problem.get("game")

    exam = served.scenario(exam=True)
    asyncio.run(play())
    assert exam.report()["ok"]


def test_other_tasks_run_while_a_call_waits_and_the_call_can_be_cancelled(served):
    async def cancel_in_an_outage():
        failed = asyncio.Event()
        client = AsyncClockClient(scenario.url, on_retry=lambda _: failed.set())
        dealing = asyncio.create_task(client.new_game())
        await failed.wait()
        dealing.cancel()
        with pytest.raises(asyncio.CancelledError):
            await dealing
        return await client.new_game()

    scenario = served.scenario(faults=[{"fault": "unavailable"}])
    assert asyncio.run(cancel_in_an_outage())["version"] == 0
    assert [sent["status"] for sent in scenario.requests()] == [503, 201]


def test_one_client_serves_one_event_loop_after_another(served):
    client = AsyncClockClient(served.url, attempts=1)
    game = asyncio.run(client.new_game())
    assert asyncio.run(client.turn(game))["move_count"] == 1
