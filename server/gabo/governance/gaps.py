"""When one method makes up for the column lineage that another lacks."""

from gabo.core.projection.run import Origin
from gabo.queries.lineage.column_links import ColumnLink


def stands_in(edge: ColumnLink) -> bool:
    """A declaration or scanned SQL describes work that some job does; it is no second writer."""
    return edge.origin in (Origin.DECLARED, Origin.STATIC)
