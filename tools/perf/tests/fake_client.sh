#!/bin/sh
# Stands in for `ozone` with known frame times, and notes each call in ./calls.
echo "$*" >> calls
ms=10
while [ $# -gt 0 ]; do
    case "$1 $2" in
        "--list-worlds "*) printf 'First\nSecond\n'; exit ;;
        "--world "*/Broken/*) echo "error: no floor" >&2; exit 1 ;;
        "--world Endless") exec sleep 600 ;;
        "--replay "*) recording=$2 ;;
        "--bench-csv "*) table=$2 ;;
        "--bench-disable props") ms=6 ;;
        "--bench-disable cull") ms=25 ;;
    esac
    shift
done
# A recording here holds the table that it is to give.
[ -n "$recording" ] && exec cp "$recording" "$table"
printf 'frame,ms,counter.draw.calls,counter.draw.triangles\n1,%s,7,900\n' "$ms" > "$table"
