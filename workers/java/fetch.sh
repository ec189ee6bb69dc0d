#!/bin/sh
# Copy the jars that pom.xml names into lib/. The argument is Maven's local repository.
set -eu
grep -q '<dependency>' pom.xml || exit 0

# A conda-forge JDK trusts only public CAs. The system trust store also has private ones.
for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
  if [ -r "$store" ]; then
    MAVEN_OPTS="-Djavax.net.ssl.trustStore=$store ${MAVEN_OPTS-}"
    break
  fi
done
export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS-}"

exec mvn --batch-mode --quiet --update-snapshots --strict-checksums "-Dmaven.repo.local=$1" \
  org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
  -DincludeScope=runtime -DoutputDirectory=lib
