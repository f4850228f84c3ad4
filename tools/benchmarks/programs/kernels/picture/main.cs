using System;

static void Blend(byte[] one, byte[] other, byte[] to, int weight)
{
    for (int i = 0; i < to.Length; i++)
        to[i] = (byte)((one[i] * weight + other[i] * (256 - weight)) >> 8);
}

static void RaiseContrast(byte[] pixels)
{
    for (int i = 0; i < pixels.Length; i++)
        pixels[i] = (byte)Math.Clamp(pixels[i] * 2 - 128, 0, 255);
}

int size = 512 * 512;
byte[] one = new byte[size], other = new byte[size], frame = new byte[size];
for (int i = 0; i < size; i++)
{
    one[i] = (byte)(i % 512 / 2);
    other[i] = (byte)(i / 1024);
}
long bright = 0;
for (int round = 0; round < 1000; round++)
{
    Blend(one, other, frame, round % 256);
    RaiseContrast(frame);
    foreach (var pixel in frame)
        if (pixel > 200)
            bright++;
}
Console.WriteLine(bright);
