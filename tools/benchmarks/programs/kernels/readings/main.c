#include <stdio.h>
#include <stdlib.h>

static long long total(const int *readings, int count) {
    long long sum = 0;
    for (int i = 0; i < count; i++)
        sum += readings[i];
    return sum;
}

static int largest_step(const int *readings, int count) {
    int largest = 0;
    for (int i = 1; i < count; i++)
        if (readings[i] - readings[i - 1] > largest)
            largest = readings[i] - readings[i - 1];
    return largest;
}

static int first_above(const int *readings, int count, int limit) {
    for (int i = 0; i < count; i++)
        if (readings[i] > limit)
            return i;
    return -1;
}

int main(void) {
    int count = 50000;
    int *readings = malloc(count * sizeof(int));
    for (int i = 0; i < count; i++)
        readings[i] = i + i * 7919 % 1000;
    long long result = 0;
    for (int round = 0; round < 8000; round++) {
        readings[round]++;
        result += total(readings, count) + largest_step(readings, count) + first_above(readings, count, round * 7);
    }
    printf("%lld\n", result);
}
