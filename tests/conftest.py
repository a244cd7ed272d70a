pytest_plugins = ["tests.support.postgres", "tests.support.server", "tests.support.shared"]
