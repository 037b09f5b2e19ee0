#!/bin/sh
# Renews what the manual takes from the code.
exec python3 "$(dirname "$0")/manual.py" "$@"
