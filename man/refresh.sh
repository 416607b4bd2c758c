#!/bin/sh
# refresh.sh FXPIPE PAGE: prints the page with its generated part made anew from the option tables.
set -eu
sed '/^\.\\" BEGIN OPTIONS$/q' "$2"
"$1" --mdoc "$(basename "$2" .1)"
sed -n '/^\.\\" END OPTIONS$/,$p' "$2"
