"""The `cluster` section."""

from pydantic import Field

from tsuzuri.config.base import Section


class Cluster(Section):
    """For the cluster profiles. A partition is a queue on PBS and Grid Engine. Null leaves it to the scheduler."""

    account: str | None = Field(default=None, coerce_numbers_to_str=True)
    """The account to charge."""
    partition: str | None = None
    """The partition for all jobs."""
    network_partition: str | None = None
    """The partition for the jobs that download, where the other has no internet."""
    gpus: int = Field(default=1, ge=0, le=1)
    """GPUs for each job of the similarity stage. With 0 it runs on CPUs."""
    gpu_partition: str | None = None
    """The partition for those jobs. Null means `partition`."""
