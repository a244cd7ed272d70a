"""The rules file: the operator's rules, and the servers that Gabo talks to."""

from pathlib import Path

from gabo.core.config.alerts import Alerting
from gabo.core.config.iceberg import IcebergCatalogs
from gabo.core.config.identity import Canonical, Identity
from gabo.core.config.masking import Masking
from gabo.core.config.pipelines import Pipelines
from gabo.core.config.reads import Reads
from gabo.core.config.references import expand_references
from gabo.core.config.relay import RelayTargets
from gabo.core.config.retention import Retention
from gabo.core.yaml_file import Section, parse_yaml, read_text

__all__ = ["Canonical", "Config", "load_config", "parse_config"]


class Config(Section):
    """The whole file. `Config()` is what a server without one uses."""

    identity: Identity = Identity()
    pipelines: Pipelines = Pipelines()
    reads: Reads = Reads()
    masking: Masking = Masking()
    retention: Retention = Retention()
    relay: RelayTargets = ()
    iceberg: IcebergCatalogs = ()
    alerts: Alerting = Alerting()


def load_config(path: Path | str) -> Config:
    """Read a rules file, or raise `InvalidError` with the file, line and cause."""
    path = Path(path)
    return parse_config(read_text(path), str(path), path.parent)


def parse_config(text: str, source: str = "settings", folder: Path = Path()) -> Config:
    """Read the text of a rules file. `${file:…}` references are relative to `folder`."""
    return parse_yaml(Config, text, source, expand=lambda value: expand_references(value, folder))
