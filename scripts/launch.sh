#!/bin/sh
# launch.sh FOLDER NAME [ARGUMENT...] builds a program, and runs it in the folder where the user called ./run.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
if [ $# -lt 2 ]; then
    echo "Name an example, as in: ./run example triangle" >&2
    exit 2
fi
program="$root/build/$1/$2"
"$root/scripts/build.sh" default "$2" >&2
shift 2
cd "${INIT_CWD:-.}"
exec "$program" "$@"
