#!/usr/bin/env bash
# The library's tests on a GPU alone, and beside a core.
set -euo pipefail
programs=$(dirname "$STARSOLVE")/tests/admm

if ! STARPU_NCPU=0 "$STARSOLVE" pack 1 --restarts 1 --quiet >/dev/null; then
  echo "skipped: no GPU is usable"
  exit 77
fi

for program in operators iteration solving; do STARPU_NCPU=0 "$programs/$program"; done
"$programs/iteration" 0.7
