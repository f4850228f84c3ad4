using System;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

var listener = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
listener.Bind(new IPEndPoint(IPAddress.Loopback, 0));
listener.Listen();
Console.WriteLine(((IPEndPoint)listener.LocalEndPoint).Port);
while (true) _ = Echo(await listener.AcceptAsync());

static async Task Echo(Socket client)
{
    using var owned = client;
    client.NoDelay = true;
    Memory<byte> bytes = new byte[1024];
    int count;
    while ((count = await client.ReceiveAsync(bytes)) > 0) await client.SendAsync(bytes[..count]);
}
