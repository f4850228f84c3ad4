#include <stdio.h>
#include <stdlib.h>

static double **matrix(int n, int step) {
    double **rows = malloc(n * sizeof(double *));
    for (int i = 0; i < n; i++) {
        rows[i] = malloc(n * sizeof(double));
        for (int j = 0; j < n; j++)
            rows[i][j] = (i * step + j) % 17 / 4.0;
    }
    return rows;
}

static double **multiply(int n, double **a, double **b) {
    double **product = malloc(n * sizeof(double *));
    for (int i = 0; i < n; i++) {
        double *row = calloc(n, sizeof(double));
        for (int k = 0; k < n; k++) {
            double factor = a[i][k];
            double *other = b[k];
            for (int j = 0; j < n; j++)
                row[j] += factor * other[j];
        }
        product[i] = row;
    }
    return product;
}

static void release(int n, double **rows) {
    for (int i = 0; i < n; i++)
        free(rows[i]);
    free(rows);
}

int main(void) {
    double trace = 0;
    for (int round = 0; round < 20; round++) {
        int n = 280 + round;
        double **a = matrix(n, round + 1), **b = matrix(n, 3), **product = multiply(n, a, b);
        for (int i = 0; i < n; i++)
            trace += product[i][i];
        release(n, a);
        release(n, b);
        release(n, product);
    }
    printf("%lld\n", (long long)trace);
}
