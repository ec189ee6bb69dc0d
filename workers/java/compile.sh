#!/bin/sh
# Compile the worker and what the schema compilers generated. The arguments go to javac.
set -eu
find src -name '*.java' > sources.txt
# A wide record's generated methods are expressions too long for the default stack.
exec javac -J-Xss64m -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -proc:none \
  -cp 'lib/*' -d classes "$@" @sources.txt
