"""The answers of `/api/v2`, which the server and the client share. One module a topic."""
