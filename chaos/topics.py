"""Publishing and reading, in the same way on either broker."""

import asyncio
from typing import Any

from redis.asyncio import Redis

from chaos.rabbitmq import RabbitMq
from weather_wire import topics

READ = (topics.ANSWERS, topics.NOTICES)


class RedisTopics:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._positions: dict[Any, Any] = dict.fromkeys(READ, "0")

    async def publish(self, topic: str, message: str) -> object:
        return await self._redis.xadd(topic, {"data": message})

    async def read(self) -> list[tuple[str, str]]:
        messages = []
        for topic, entries in await self._redis.xread(self._positions, block=1000):
            for self._positions[topic], fields in entries:
                messages.append((topic, fields["data"]))
        return messages


class RabbitMqTopics:
    def __init__(self, server: RabbitMq) -> None:
        self._server = server

    async def publish(self, topic: str, message: str) -> object:
        return await asyncio.to_thread(self._server.publish, topic, message)

    async def read(self) -> list[tuple[str, str]]:
        return [(topic, body.decode()) for topic, body in await asyncio.to_thread(self._server.take, *READ)]


Topics = RedisTopics | RabbitMqTopics
