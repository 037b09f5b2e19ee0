# Joins the output of the C benchmark, and then of Java's. A virtual thread's draws are compared with C's plain ones.
BEGIN { printf "%-14s %12s %12s %8s\n", "Workload", "C, ns", "Java, ns", "Java/C" }
NR == FNR { c[$1] = $2; next }
{
    peer = $1
    sub(/_virtual$/, "", peer)
    printf "%-14s %12.1f %12.1f %8.2f\n", $1, c[peer], $2, $2 / c[peer]
}
