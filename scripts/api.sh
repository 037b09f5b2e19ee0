#!/bin/sh
# Renews bindings/pawl.json from the headers.
exec python3 -B "$(dirname "$0")/api/main.py" "$@"
