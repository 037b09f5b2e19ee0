#!/bin/sh
# run.sh [NAME] runs the tests whose names contain NAME. The current folder has pawl.jar, lib/, examples/ and tests/.
set -eu
kotlin=$KOTLIN_HOME/lib/kotlin-stdlib.jar:$KOTLIN_HOME/lib/kotlinx-coroutines-core-jvm.jar
javac -J-XX:TieredStopAtLevel=1 -d classes --class-path pawl.jar tests/*.java examples/*.java
JAVA_OPTS=-XX:TieredStopAtLevel=1 "$KOTLIN_HOME/bin/kotlinc" -Werror -d classes -classpath "pawl.jar:classes:$kotlin" tests/*.kt

export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true
# Several carriers let virtual threads move on any machine. A fixed heap leaves pawl's memory as all that can grow.
status=0
timeout 300 java --enable-native-access=pawl --module-path pawl.jar --add-modules pawl --class-path "classes:$kotlin" \
    -Djdk.virtualThreadScheduler.parallelism=4 -Xms192m -Xmx192m -XX:+AlwaysPreTouch Runner "$1" >output.txt 2>&1 || status=$?
cat output.txt

# pawl, the validation layer and the JVM must all have said nothing.
! grep -qv '^ok ' output.txt && [ -s output.txt ] && exit $status
exit 1
