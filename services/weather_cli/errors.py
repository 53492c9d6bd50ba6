"""What the client raises."""


class Unreachable(Exception):
    """Nothing was lost: the same question, with the same id, can be sent again."""


class Refused(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status
