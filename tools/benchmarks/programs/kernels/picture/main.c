#include <stdio.h>
#include <stdlib.h>

static void blend(const unsigned char *one, const unsigned char *other, unsigned char *to, int size, int weight) {
    for (int i = 0; i < size; i++)
        to[i] = (one[i] * weight + other[i] * (256 - weight)) >> 8;
}

static void raise_contrast(unsigned char *pixels, int size) {
    for (int i = 0; i < size; i++) {
        int value = pixels[i] * 2 - 128;
        pixels[i] = value < 0 ? 0 : value > 255 ? 255 : value;
    }
}

int main(void) {
    int size = 512 * 512;
    unsigned char *one = malloc(size), *other = malloc(size), *frame = malloc(size);
    for (int i = 0; i < size; i++) {
        one[i] = i % 512 / 2;
        other[i] = i / 1024;
    }
    long long bright = 0;
    for (int round = 0; round < 1000; round++) {
        blend(one, other, frame, size, round % 256);
        raise_contrast(frame, size);
        for (int i = 0; i < size; i++)
            bright += frame[i] > 200;
    }
    printf("%lld\n", bright);
}
