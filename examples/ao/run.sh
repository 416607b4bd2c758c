#!/bin/sh
# The steps of README.md, as pictures in the current folder.
set -eu
fx-scene -f 1 --size 320x180 --truth ao -o street.exr

fx-pack street.exr -b color=:albedo -o 1-before.png
fx-ao street.exr --show raw -o 2-raw.png
fx-ao street.exr --show ao -o 3-ao.png
fx-ao street.exr -b color=:albedo --intensity 3 -o 4-after.png
fx-pack street.exr -b color=:ao -e color=data -o 7-ray-traced.png
fx-ao street.exr --radius 4 --thickness 8 --show ao -o 8-too-thick.png
