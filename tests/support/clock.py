from datetime import UTC, datetime, timedelta


class FakeClock:
    def __init__(self, now=datetime(2027, 1, 10, 12, tzinfo=UTC)):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **duration):
        self.now += timedelta(**duration)
