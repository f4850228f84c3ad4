#include <stdbool.h>
#include <stdio.h>

static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static bool is_safe(const int *columns, int row, int column) {
    for (int earlier = 0; earlier < row; earlier++) {
        int apart = columns[earlier] - column;
        if (apart == 0 || apart == row - earlier || apart == earlier - row)
            return false;
    }
    return true;
}

static int queens(int *columns, int size, int row) {
    if (row == size)
        return 1;
    int found = 0;
    for (int column = 0; column < size; column++) {
        if (is_safe(columns, row, column)) {
            columns[row] = column;
            found += queens(columns, size, row + 1);
        }
    }
    return found;
}

int main(void) {
    int columns[12];
    printf("%d %d\n", fibonacci(39), queens(columns, 12, 0));
}
