#!/usr/bin/env bash
# Every policy that the command offers must search the same tree, and solve an instance from scratch.
set -euo pipefail
export STARPU_NCPU=2 STARPU_NCUDA=0

solve() { timeout -s KILL 120 "$STARSOLVE" flowshop ta020 --json --quiet "$@"; }
nodes() { solve --below 1591 | python3 -c 'import json, sys; print(json.load(sys.stdin)["nodes"])'; }

status=0
message=$(STARPU_SCHED=misspelt solve 2>&1) || status=$?
((status == 2))
read -ra policies < <(tr -d , <<<"${message##*choose from }")
for required in tree lws ws eager prio random dm dmda dmdar dmdas; do
  [[ " ${policies[*]} " == *" $required "* ]] || {
    echo "$required is not offered: $message"
    exit 1
  }
done

expected=$(nodes)
for policy in "${policies[@]}"; do
  echo "$policy"
  export STARPU_SCHED=$policy
  [[ $(nodes) == "$expected" ]] || exit 1
  answer=$(solve)
  [[ $answer == *'"status": "optimal"'*'"makespan": 1591'*"\"scheduler\": \"$policy\""* ]] || exit 1
done
