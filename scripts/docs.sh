#!/bin/sh
# Writes the API reference, and fails if a name in the headers has no comment.
set -eu
cd "$(dirname "$0")/.."
doxygen docs/Doxyfile
echo "The reference starts at build-docs/html/index.html."
