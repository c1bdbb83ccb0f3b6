#!/bin/sh
# Maps each exported user to the same name in the new tenant.
set -eu
cd "$(dirname "$0")/.."

awk -F, '
    NR == 1 { print "SourceUpn,TargetUpn"; next }
    { split($1, address, "@"); print $1 "," address[1] "@contoso.example" }
' data/source-users.csv > data/user-mapping.csv
