"""The `cluster` section."""

from typing import Literal

from pydantic import Field, model_validator

from tsuzuri.config.base import Section


class Cluster(Section):
    """For the cluster profiles. A partition is a queue on PBS and Grid Engine. Null leaves it to the scheduler."""

    machine: Literal["miyabi", "tsubame"] | None = None
    """A machine whose `qsub` takes options of its own, such as the one for `account`."""
    account: str | None = Field(default=None, coerce_numbers_to_str=True)
    """The account or group to charge."""
    partition: str | None = None
    """The partition for all jobs."""
    network_partition: str | None = None
    """The partition for the jobs that download, where the other has no internet."""
    gpus: int = Field(default=1, ge=0, le=1)
    """GPUs for each job of the similarity stage. With 0 it runs on CPUs."""
    gpu_partition: str | None = None
    """The partition for those jobs. Null means `partition`."""
    resource_type: str | None = None
    """On Grid Engine, the type to ask for in place of memory. On TSUBAME, null takes the smallest that fits."""
    gpu_resource_type: str | None = None
    """The same for a job with a GPU. On TSUBAME, null means `gpu_1`."""

    @model_validator(mode="after")
    def _check_account(self) -> "Cluster":
        if self.machine and not self.account:
            raise ValueError(f"`machine: {self.machine}` needs your group in `account`")
        return self
