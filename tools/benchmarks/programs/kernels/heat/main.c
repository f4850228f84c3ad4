#include <stdio.h>
#include <stdlib.h>

static void step(const double *from, double *to, int size) {
    for (int y = 1; y < size - 1; y++)
        for (int x = 1; x < size - 1; x++) {
            int at = y * size + x;
            to[at] = from[at] + 0.2 * (from[at - 1] + from[at + 1] + from[at - size] + from[at + size] - 4.0 * from[at]);
        }
}

int main(void) {
    int size = 200;
    double *one = calloc(size * size, sizeof(double)), *other = calloc(size * size, sizeof(double));
    for (int at = 0; at < size * size; at++)
        one[at] = at % 97;
    for (int round = 0; round < 5000; round++) {
        step(one, other, size);
        step(other, one, size);
    }
    printf("%lld\n", (long long)(one[size * size / 2 + size / 2] * 1e6));
}
