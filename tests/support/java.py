"""Servers written in Java, which Maven fetches once into the user's cache."""

import shutil
import subprocess
import tempfile
from hashlib import sha256
from pathlib import Path

import platformdirs
import pytest


def java_with(pom):
    """The start of a `java` command whose class path holds the pom's dependencies."""
    if not (shutil.which("java") and shutil.which("javac")):
        pytest.skip(f"a JDK is needed to run {pom.parent.name}")
    cache = platformdirs.user_cache_path("gabo-tests", ensure_exists=True)
    folder = cache / f"{pom.parent.name}-{sha256(pom.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        if not shutil.which("mvn"):
            pytest.skip(f"Maven is needed to fetch {pom.parent.name}")
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            goal = ["dependency:copy-dependencies", f"-DoutputDirectory={scratch}/jars"]
            subprocess.run(["mvn", "-B", "-q", "-f", pom, *goal], check=True, timeout=600)
            if not folder.exists():
                Path(scratch, "jars").rename(folder)
    return ["java", "-XX:TieredStopAtLevel=1", "-cp", folder / "*"]
