"""Reading files of events and sending them to a server."""
