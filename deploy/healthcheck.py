"""The image's health check: exits with 0 when the server in this container is ready."""

import http.client
import os
import ssl
import sys

port = int(os.environ.get("GABO_PORT", "5000"))
if os.environ.get("GABO_TLS_CERT"):
    # The certificate names the server as others see it, not as 127.0.0.1.
    context = ssl.create_default_context()
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=4, context=context)
else:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=4)

try:
    connection.request("GET", "/readyz")
    status = connection.getresponse().status
except OSError as error:
    sys.exit(f"no answer: {error}")
sys.exit(None if status == 200 else f"not ready: {status}")
