#!/bin/sh
# Two beams and a round shadow behind a figure.
set -eu
fx-scene -f 1 --set stage --size 320x180 -o scene.exr
cat >quads.txt <<EOF
# x   y    z  width height angle  R     G     B     strength a b range
0.42  0.4  5  0.5   1.2    20     1.2   0.9   0.3   16       2 2 1
0.58  0.4  5  0.5   1.2    -25    0.2   0.6   1.4   16       2 2 1
0.5   0.65 4.4 1.6  0.3    180   -0.15 -0.15 -0.15 16       2 2 0.3
0.5   0.95 4.4 1.6  0.3    0     -0.15 -0.15 -0.15 16       2 2 0.3
EOF

fx-pack scene.exr -o 1-before.png
fx-spots scene.exr --quads quads.txt --show fade -o 2-fade.png
fx-spots scene.exr --quads quads.txt --show amount -o 3-amount.png
fx-spots scene.exr --quads quads.txt -o 4-after.png
