#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int sieve(int limit, int *gaps) {
    bool *is_composite = calloc(limit, sizeof(bool));
    int count = 0, last = 2;
    for (int n = 2; n < limit; n++) {
        if (!is_composite[n]) {
            count++;
            gaps[n - last]++;
            last = n;
            for (int multiple = n * 2; multiple < limit; multiple += n)
                is_composite[multiple] = true;
        }
    }
    free(is_composite);
    return count;
}

int main(void) {
    int gaps[200] = {0};
    int total = 0;
    for (int round = 0; round < 150; round++)
        total += sieve(500000 + round, gaps);
    printf("%d %d %d\n", total, gaps[2], gaps[6]);
}
