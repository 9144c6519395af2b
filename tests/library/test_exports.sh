#!/usr/bin/env bash
# The shared library exports just what the public headers declare, and calls nothing that ends or takes over a program.
set -euo pipefail
export LC_ALL=C
library=$(dirname "$STARSOLVE")/.libs/libstarsolve.so
headers=$(dirname "${BASH_SOURCE[0]}")/../../include/starsolve

declared=$(cat "$headers"/*.h | tr '\n' ' ' | grep -oE 'STARSOLVE_API [a-z_ *0-9]+\(' | grep -oE 'starsolve_\w+\($' | tr -d '(')
diff <(sort <<<"$declared") <(nm -D --defined-only "$library" | awk '{print $3}' | sort)

banned='_exit|abort|signal|sigaction|printf|puts|perror|stdout'
# The host's stubs that nvcc writes for device functions name `exit`, and are never called.
"$STARSOLVE" devices --json | grep -F '"cuda": true' >/dev/null || banned+='|exit'
if nm -D --undefined-only "$library" | grep -wE "$banned"; then
  echo "the library must not exit, print or catch signals"
  exit 1
fi
