#!/bin/sh
# Stands in for dxc and slangc. It logs its arguments, and answers with files that the test has put in the working folder.
echo "$*" >>arguments
module='' rule='' reflection='' only_lists=''
while [ $# -gt 1 ]; do
    case $1 in
    -Fo | -o) module=$2 ;;
    -depfile) rule=$2 ;;
    -MF) rule=$2 only_lists=yes ;;
    -reflection-json) reflection=$2 ;;
    esac
    shift
done
if [ -f answer.txt ]; then cat answer.txt >&2; fi
if [ ! -f answer.spv ]; then exit 1; fi
if [ -z "$only_lists" ]; then cp answer.spv "$module"; fi
if [ -n "$rule" ]; then { printf '%s: ' "$module" && cat answer.d; } >"$rule"; fi
if [ -n "$reflection" ] && [ -f answer.json ]; then cp answer.json "$reflection"; fi
