"""What the intake counts for Prometheus. No label holds an id, a key or an address."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.replies = Counter(
            "crowdtell_replies", "Batches and refusals, by status", ["status"], registry=registry
        )
        self.events = Counter(
            "crowdtell_events", "Events acknowledged, by outcome", ["outcome"], registry=registry
        )
        self.waiting = Gauge(
            "crowdtell_waiting_bytes", "Size of the batches waiting to be stored", registry=registry
        )
        self.commits = Histogram(
            "crowdtell_commit_seconds", "Time to store and sync a group", registry=registry
        )
