using System;
using System.Linq;
using System.Threading.Channels;
using System.Threading.Tasks;

var count = int.Parse(args[1]);
Console.WriteLine(await (args[0] switch { "awaits" => Awaits(count), "ping-pong" => PingPong(count), _ => Waiting(count) }));

static async Task<long> Step(long n, int i)
{
    if (i < 0) await Task.Delay(1);
    return (n * 31 + i) % 1_000_003;
}

static async Task<long> Awaits(int count)
{
    long n = 0;
    for (var i = 0; i < count; i++) n = await Step(n, i);
    return n;
}

static async Task Answer(Channel<int> pings, Channel<int> pongs)
{
    await foreach (var n in pings.Reader.ReadAllAsync()) await pongs.Writer.WriteAsync(n + 1);
}

static async Task<long> PingPong(int count)
{
    var pings = Channel.CreateBounded<int>(1);
    var pongs = Channel.CreateBounded<int>(1);
    var answering = Answer(pings, pongs);
    var n = 0;
    for (var i = 0; i < count; i++)
    {
        await pings.Writer.WriteAsync(n);
        n = await pongs.Reader.ReadAsync();
    }
    pings.Writer.Complete();
    await answering;
    return n;
}

static async Task<int> Sleep(int i)
{
    await Task.Delay(500);
    return i;
}

static async Task<long> Waiting(int count)
{
    var sleepers = Enumerable.Range(0, count).Select(Sleep).ToArray();
    long total = 0;
    foreach (var sleeper in sleepers) total += await sleeper;
    return total;
}
