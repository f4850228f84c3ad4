using System;

static void Advance(Body[] bodies, double dt)
{
    for (int i = 0; i < bodies.Length; i++)
    {
        for (int j = i + 1; j < bodies.Length; j++)
        {
            double dx = bodies[i].X - bodies[j].X;
            double dy = bodies[i].Y - bodies[j].Y;
            double squared = dx * dx + dy * dy + 0.25;
            double pull = dt / (squared * Math.Sqrt(squared));
            bodies[i].Vx -= dx * bodies[j].Mass * pull;
            bodies[i].Vy -= dy * bodies[j].Mass * pull;
            bodies[j].Vx += dx * bodies[i].Mass * pull;
            bodies[j].Vy += dy * bodies[i].Mass * pull;
        }
    }
    for (int i = 0; i < bodies.Length; i++)
    {
        bodies[i].X += dt * bodies[i].Vx;
        bodies[i].Y += dt * bodies[i].Vy;
    }
}

var bodies = new Body[40];
for (int i = 0; i < bodies.Length; i++)
    bodies[i] = new Body { X = i % 7, Y = i / 7, Mass = 1 + i % 3 };
for (int step = 0; step < 100000; step++)
    Advance(bodies, 0.00001);
Console.WriteLine($"{(long)(bodies[0].X * 1000000.0)} {(long)(bodies[39].Vy * 1000000.0)}");

struct Body
{
    public double X, Y, Vx, Vy, Mass;
}
