import hashlib
from pathlib import Path

import pytest
import zstandard

from gabo.core.errors import GaboError
from gabo.core.events.json import canonical
from gabo.store import packing
from tests.support import events as e


def test_the_vocabulary_that_stored_events_depend_on_has_not_changed():
    lines = Path(packing.__file__).with_name("vocabulary-1.txt").read_bytes().splitlines()
    assert hashlib.sha256(b"".join(lines)).hexdigest()[:32] == "7e922ff9b9db0c75bece7d6f6d71cf71"


def test_an_event_packs_smaller_than_without_the_vocabulary_and_comes_back_whole():
    content = canonical(e.airflow_task("dag", "task", outputs=[e.dataset("t", "id int")])[0])
    packed = packing.pack(content)
    assert len(packed) < 0.8 * len(zstandard.compress(content))
    assert packing.unpack(packed) == content


def test_a_format_of_a_later_version_is_refused_by_name():
    with pytest.raises(GaboError, match="format 2, which needs a newer Gabo"):
        packing.unpack(b"\x02" + packing.pack(b"{}")[1:])
