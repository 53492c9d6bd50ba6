"""What the client and the commands raise."""


class Unreachable(Exception):
    """Nothing was lost: the same question, with the same id, can be sent again."""


class Refused(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class WrongUsage(Refused):
    """What the command can refuse by itself, as the agent would."""

    def __init__(self, detail: str) -> None:
        super().__init__(422, detail)
