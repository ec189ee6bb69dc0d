using System.Text;
using Serdemark;

using var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8, false, 1 << 16);
using var replies = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false), 1 << 16);
Console.SetOut(Console.Error);

var server = new Server();
while (requests.ReadLine() is { } line)
{
    server.Answer(new Request(line)).WriteTo(replies);
}
