"""One module a command, each exposing `command`. A trailing underscore is not part of the name."""
