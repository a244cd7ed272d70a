"""The tables, as SQLModel classes. Migrations are checked against them.

Importing this package registers every table in it with `SQLModel.metadata`.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
