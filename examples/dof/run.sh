#!/bin/sh
# The same street focused near and far.
set -eu
fx-scene -f 1 --size 320x180 -o scene.exr

fx-pack scene.exr -o 1-before.png
fx-dof scene.exr --focus 9 --size 9 --show circle -o 2-circle.png
fx-dof scene.exr --focus 9 --size 9 -o 3-near.png
fx-dof scene.exr --focus 40 --size 2 -o 4-far.png
fx-dof scene.exr --focus 40 --size 2 --show cover -o 7-cover.png
