# Adds seeded normal noise of size `sigma` to each column of a CSV file but the first. From row to
# row the noise is correlated by `memory`.
function uniform() {
    seed = seed * 48271 % 2147483647
    return seed / 2147483647
}

function normal() {
    return sqrt(-2 * log(uniform())) * cos(6.283185307179586 * uniform())
}

BEGIN {
    FS = OFS = ","
    for (i = 0; i < 10; i++) uniform()
}

NR > 1 {
    for (i = 2; i <= NF; i++) {
        noise[i] = NR == 2 ? normal() : memory * noise[i] + sqrt(1 - memory ^ 2) * normal()
        $i = sprintf("%.6f", $i + sigma * noise[i])
    }
}

{ print }
