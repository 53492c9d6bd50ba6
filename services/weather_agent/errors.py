"""The agent's own errors.

Refusal            the caller's mistake; the same request would be refused again
  Conflict
  OverLimit
  QueueFull        ... until the conversation has caught up
  NotFound
Outage             a part of the stack is away; the same request may well work later
  Overloaded         ... or has more than it can take
"""


class Refusal(Exception):
    pass


class Conflict(Refusal):
    pass


class OverLimit(Refusal):
    pass


class QueueFull(Refusal):
    pass


class NotFound(Refusal):
    pass


class Outage(Exception):
    pass


class Overloaded(Outage):
    pass
