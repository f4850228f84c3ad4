#include <math.h>
#include <stdio.h>

typedef struct {
    double x, y, vx, vy, mass;
} Body;

static void advance(Body *bodies, int count, double dt) {
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++) {
            double dx = bodies[i].x - bodies[j].x;
            double dy = bodies[i].y - bodies[j].y;
            double squared = dx * dx + dy * dy + 0.25;
            double pull = dt / (squared * sqrt(squared));
            bodies[i].vx -= dx * bodies[j].mass * pull;
            bodies[i].vy -= dy * bodies[j].mass * pull;
            bodies[j].vx += dx * bodies[i].mass * pull;
            bodies[j].vy += dy * bodies[i].mass * pull;
        }
    }
    for (int i = 0; i < count; i++) {
        bodies[i].x += dt * bodies[i].vx;
        bodies[i].y += dt * bodies[i].vy;
    }
}

int main(void) {
    Body bodies[40];
    for (int i = 0; i < 40; i++)
        bodies[i] = (Body){.x = i % 7, .y = i / 7, .mass = 1 + i % 3};
    for (int step = 0; step < 100000; step++)
        advance(bodies, 40, 0.00001);
    printf("%lld %lld\n", (long long)(bodies[0].x * 1000000.0), (long long)(bodies[39].vy * 1000000.0));
}
