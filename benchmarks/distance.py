"""A loopback proxy that makes Redis seem far away. Arguments: its port, and a round trip in ms."""

import asyncio
import sys
from contextlib import suppress


async def relay(source: asyncio.StreamReader, target: asyncio.StreamWriter, delay: float) -> None:
    loop = asyncio.get_running_loop()
    with suppress(ConnectionError):
        while data := await source.read(65536):
            loop.call_later(delay, target.write, data)
    loop.call_later(delay, target.close)


async def main(redis_port: int, round_trip_ms: int) -> None:
    async def connect(from_service: asyncio.StreamReader, to_service: asyncio.StreamWriter) -> None:
        from_redis, to_redis = await asyncio.open_connection("127.0.0.1", redis_port)
        each_way = round_trip_ms / 2000
        await asyncio.gather(
            relay(from_service, to_redis, each_way), relay(from_redis, to_service, each_way)
        )

    server = await asyncio.start_server(connect, "127.0.0.1", 0)
    print(f"Listening on redis://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main(int(sys.argv[1]), int(sys.argv[2])))
