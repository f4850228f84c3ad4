#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static double entry(int i, int j) { return 1.0 / ((i + j) * (i + j + 1) / 2 + i + 1); }

static void multiply(int size, const double *from, double *to, bool is_transposed) {
    for (int i = 0; i < size; i++) {
        double sum = 0;
        for (int j = 0; j < size; j++)
            sum += (is_transposed ? entry(j, i) : entry(i, j)) * from[j];
        to[i] = sum;
    }
}

int main(void) {
    int size = 2500;
    double *u = calloc(size, sizeof(double)), *v = calloc(size, sizeof(double));
    for (int i = 0; i < size; i++)
        u[i] = 1;
    for (int round = 0; round < 20; round++) {
        multiply(size, u, v, false);
        multiply(size, v, u, true);
    }
    printf("%lld\n", (long long)(pow(u[0], 0.025) * 1e6));
}
