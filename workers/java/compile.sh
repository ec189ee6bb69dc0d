#!/bin/sh
# Compile the worker and what the schema compilers generated. The arguments go to javac.
set -eu
find src -name '*.java' > sources.txt
exec javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -proc:none \
  -cp 'lib/*' -d classes "$@" @sources.txt
