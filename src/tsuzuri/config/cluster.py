"""The `cluster` section."""

from pydantic import Field

from tsuzuri.config.base import Section


class Cluster(Section):
    """For the Slurm profile. Null leaves the choice to Slurm."""

    account: str | None = Field(default=None, coerce_numbers_to_str=True)
    """The account to charge."""
    partition: str | None = None
    """The partition for all jobs."""
    network_partition: str | None = None
    """The partition for the jobs that download, where the other has no internet."""
