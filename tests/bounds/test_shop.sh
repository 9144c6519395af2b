#!/usr/bin/env bash
# With no options, the command proves the optima of the quick instances in shop/.
set -euo pipefail
folder=$(dirname "${BASH_SOURCE[0]}")/shop

while read -r name optimum; do
  result=$("$STARSOLVE" flowshop "$folder/$name.txt" --json </dev/null)
  python3 -c 'import json, sys
result = json.loads(sys.argv[1])
assert (result["status"], result["makespan"]) == ("optimal", int(sys.argv[2])), result' "$result" "$optimum"
done <<'END'
job_16x10 1374
job_17x15 1541
job_18x10 1203
job_20x10 1281
job_25x5 1326
job_30x5 1492
job_50x5 2352
machine_40x10 2146
machine_100x10 5395
repeat_24x8 1561
repeat_30x10 1666
repeat_60x6 3199
END
